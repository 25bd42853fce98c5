/* The C interface of cugfx, which libcugfx.so exports.
 *
 * Make a context for OpenGL or Vulkan, and create or register images and buffers with it. Then record a graph once
 * and run it in each frame, or map the resources and launch kernels of your own. A run or a mapping takes effect
 * after the graphics work already submitted, and before whatever is submitted next.
 *
 * - A function that returns a status changes nothing if it fails, and cugfx_last_error says why it failed.
 * - A function that makes a handle stores it through its last argument. You own the handle, and end it with
 *   cugfx_destroy. Handles may be destroyed in any order, because graphs and mappings keep alive what they use.
 * - Handles are checked. One that is null, destroyed or of another type gives CUGFX_INVALID_ARGUMENT.
 * - In every struct, set struct_size to the struct's sizeof. Zero is the default for every other member. A program
 *   that was built with an earlier header, whose struct is shorter, gets the defaults for the members that it lacks.
 * - An argument that is described as optional may be null.
 * - One thread at a time may use a context, its graphs and its resources. */
#ifndef CUGFX_H
#define CUGFX_H

/* NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size) */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* ---- Status ---- */

/* The result of a call: CUGFX_OK, or an error code with the same number as in cugfx::ErrorCode. CUGFX_INTERNAL is
 * for any other failure. */
typedef int32_t cugfx_status;
enum {
  CUGFX_OK = 0,
  CUGFX_INVALID_ARGUMENT = 1,
  CUGFX_OUT_OF_RANGE = 2,
  CUGFX_TOO_LARGE = 3,
  CUGFX_OUT_OF_MEMORY = 4,
  CUGFX_NO_CUDA_DEVICE = 5,
  CUGFX_UNSUPPORTED_FORMAT = 6,
  CUGFX_UNSUPPORTED_ROUTE = 7,
  CUGFX_UNSUPPORTED_PASS = 8,
  CUGFX_UNREACHABLE_MEMORY = 9,
  CUGFX_ACCESS_DENIED = 10,
  CUGFX_ALREADY_MAPPED = 11,
  CUGFX_NOT_MAPPED = 12,
  CUGFX_WRONG_CONTEXT = 13,
  CUGFX_NO_CONTEXT = 14,
  CUGFX_TIMEOUT = 15,
  CUGFX_CUDA = 16,
  CUGFX_VULKAN = 17,
  CUGFX_OPENGL = 18,
  CUGFX_CAPTURE = 19,
  CUGFX_INTERNAL = 255
};

/* Returns one line that describes the calling thread's last failure. The text belongs to cugfx, and is valid until
 * that thread's next failure. */
const char* cugfx_last_error(void);
/* Returns the library's version as major * 1000000 + minor * 1000 + patch. */
uint32_t cugfx_version(void);

typedef struct cugfx_context cugfx_context;
/* A resource is an image or a buffer. */
typedef struct cugfx_resource cugfx_resource;
typedef struct cugfx_mapping cugfx_mapping;
typedef struct cugfx_graph cugfx_graph;
typedef struct cugfx_param cugfx_param;
typedef struct cugfx_kernel cugfx_kernel;
typedef struct cugfx_ring cugfx_ring;
typedef struct cugfx_read_back cugfx_read_back;

/* Destroys a handle of any type, and does nothing for null. Destroying a mapping hands its resources back to
 * graphics. */
cugfx_status cugfx_destroy(void* handle);

/* ---- Contexts ---- */

/* The ways to run a graph: as a CUDA graph, inside the Vulkan queue, or on CPU threads with no CUDA call. The last
 * picks the queue for each run where that is faster and gives the same result, and otherwise a CUDA graph. */
enum { CUGFX_EXECUTOR_CUDA_GRAPH, CUGFX_EXECUTOR_IN_QUEUE, CUGFX_EXECUTOR_HOST, CUGFX_EXECUTOR_AUTOMATIC };

typedef void (*cugfx_function)(void);

typedef struct cugfx_context_desc {
  uint32_t struct_size;
  /* A context that is given no description has CUGFX_EXECUTOR_AUTOMATIC. Here, zero is CUGFX_EXECUTOR_CUDA_GRAPH. */
  uint32_t executor;
  /* The cudaStream_t to launch graphs on, which the context only borrows. By default the context makes a stream of
   * its own, which is ordered with CUDA's legacy default stream. */
  void* stream;
  /* Receives messages that are not errors, such as a fall back to a slower route, with `user` as its first argument.
   * By default they go to standard error. */
  void (*log)(void* user, const char* message);
  void* user;
} cugfx_context_desc;

/* The application's VkInstance, VkPhysicalDevice, VkDevice and VkQueue, which a context borrows. */
typedef struct cugfx_vulkan_desc {
  uint32_t struct_size;
  uint32_t queue_family;
  void* instance;
  void* physical_device;
  /* The device must have been made with timelineSemaphore, and with the extensions and the bufferDeviceAddress
   * feature that cugfx_vulkan_requirements reports. */
  void* device;
  void* queue;
  /* The application's vkGetInstanceProcAddr. By default cugfx uses the system's Vulkan loader. */
  cugfx_function get_instance_proc_addr;
  /* cugfx calls these with `user` before and after each submit, so that other threads can use the queue too. Give
   * both or neither. */
  void (*lock_queue)(void* user);
  void (*unlock_queue)(void* user);
  void* user;
  /* The VkPhysicalDeviceVulkan12Features that the device was made with. cugfx uses only those that you name here.
   * Without them, CUGFX_EXECUTOR_AUTOMATIC takes a graph into the queue only if it uses no buffer. */
  const void* features;
} cugfx_vulkan_desc;

/* Makes a context that borrows the current OpenGL or OpenGL ES context. That context, or one that shares its objects,
 * must be current for each later call. `get_proc_address` and `desc` are optional. */
cugfx_status cugfx_gl_context_create(cugfx_function (*get_proc_address)(const char* name),
                                     const cugfx_context_desc* desc, cugfx_context** context);
/* Makes a context that borrows a Vulkan device and queue. Destroy it before the VkDevice. `desc` is optional. */
cugfx_status cugfx_vulkan_context_create(const cugfx_vulkan_desc* vulkan, const cugfx_context_desc* desc,
                                         cugfx_context** context);

typedef struct cugfx_requirements {
  uint32_t struct_size;
  /* Nonzero if the device can enable bufferDeviceAddress, with which kernels in the queue reach buffers. */
  uint32_t buffer_device_address;
  uint32_t extension_count;
  const char* extensions[16];
} cugfx_requirements;

/* Reports what to enable when you create the VkDevice. The device and queue in `vulkan` need not exist yet. */
cugfx_status cugfx_vulkan_requirements(const cugfx_vulkan_desc* vulkan, cugfx_requirements* requirements);
/* Waits for everything that the context has queued. */
cugfx_status cugfx_wait(cugfx_context* context);

/* ---- Resources ---- */

/* These four enums give the values of a sharing's `access` and `route`, an image's `kind` and a buffer's `element`. */
enum { CUGFX_READ_WRITE, CUGFX_READ_ONLY, CUGFX_WRITE_DISCARD };
enum { CUGFX_ROUTE_AUTO, CUGFX_ROUTE_EXTERNAL, CUGFX_ROUTE_REGISTERED, CUGFX_ROUTE_STAGED };
enum { CUGFX_IMAGE_2D, CUGFX_IMAGE_1D, CUGFX_IMAGE_3D, CUGFX_IMAGE_CUBE };
enum { CUGFX_UINT8, CUGFX_UINT16, CUGFX_FLOAT16, CUGFX_FLOAT32, CUGFX_INT32 };

/* Says how a resource is shared. By default CUDA may read and write it, and it takes the fastest route that works. */
typedef struct cugfx_sharing {
  uint32_t struct_size;
  uint32_t access;
  uint32_t route;
  /* If nonzero, a resource that would be staged gives CUGFX_UNSUPPORTED_ROUTE instead. */
  uint32_t zero_copy;
} cugfx_sharing;

typedef struct cugfx_image_desc {
  uint32_t struct_size;
  uint32_t kind;
  /* The size in texels. Sides that this kind of image does not have are ignored. */
  uint32_t width, height, depth;
  /* The number of layers, or 0 for an image that is not layered. */
  uint32_t layers;
  /* The number of mip levels. The default is 1. */
  uint32_t levels;
  /* On Vulkan, the VkImageLayout that the image is made in, and must be in at each run and mapping. The default is
   * SHADER_READ_ONLY_OPTIMAL. */
  uint32_t vulkan_layout;
  /* The name of a cugfx::Format, such as "rgba16_float". The default is "rgba8_unorm". */
  const char* format;
  const char* name;
} cugfx_image_desc;

/* Describes a Vulkan image or buffer that the application owns. The object and its memory must outlive the resource
 * and all work queued on it. */
typedef struct cugfx_vulkan_object {
  uint32_t struct_size;
  /* The VkImageLayout that an image is in at each run and mapping. The default is SHADER_READ_ONLY_OPTIMAL. */
  uint32_t layout;
  /* The VkImage or VkBuffer, and the VkImageCreateInfo or VkBufferCreateInfo that it was made with. */
  uint64_t handle;
  const void* create_info;
  /* The object's exportable VkDeviceMemory, the size of that whole allocation, and the object's offset in it. If no
   * memory is given, the object is staged. */
  uint64_t memory, memory_size, memory_offset;
  /* Nonzero if the memory was allocated with VkMemoryDedicatedAllocateInfo. */
  uint32_t dedicated;
} cugfx_vulkan_object;

/* These make a shared image or buffer. cugfx owns the objects that the two `create` functions make, and the
 * application keeps ownership of those that it registers. `sharing` is always optional. `element` is the type of a
 * buffer's elements, such as CUGFX_FLOAT32. */
cugfx_status cugfx_image_create(cugfx_context* context, const cugfx_image_desc* desc, const cugfx_sharing* sharing,
                                cugfx_resource** image);
cugfx_status cugfx_buffer_create(cugfx_context* context, uint32_t element, size_t count, const cugfx_sharing* sharing,
                                 cugfx_resource** buffer);
cugfx_status cugfx_gl_register_texture(cugfx_context* context, uint32_t name, const cugfx_sharing* sharing,
                                       cugfx_resource** image);
cugfx_status cugfx_gl_register_renderbuffer(cugfx_context* context, uint32_t name, const cugfx_sharing* sharing,
                                            cugfx_resource** image);
cugfx_status cugfx_gl_register_buffer(cugfx_context* context, uint32_t name, uint32_t element,
                                      const cugfx_sharing* sharing, cugfx_resource** buffer);
cugfx_status cugfx_vulkan_register_image(cugfx_context* context, const cugfx_vulkan_object* object,
                                         const cugfx_sharing* sharing, cugfx_resource** image);
cugfx_status cugfx_vulkan_register_buffer(cugfx_context* context, const cugfx_vulkan_object* object, uint32_t element,
                                          const cugfx_sharing* sharing, cugfx_resource** buffer);

/* Resizes a resource; graphs that use it follow by themselves. A buffer keeps its elements, and an image loses its
 * contents. Give a buffer's count as `width`, and give 0 or 1 for sides that the resource does not have. A Vulkan
 * object of the application's cannot be resized. */
cugfx_status cugfx_resize(cugfx_resource* resource, size_t width, size_t height, size_t depth);

typedef struct cugfx_resource_info {
  uint32_t struct_size;
  uint32_t route;
  size_t width, height, depth;
  /* This number changes whenever the resource's size or its graphics handles do. */
  uint64_t generation;
  /* `native` is the OpenGL name, the VkImage or the VkBuffer. `native_view` is the VkImageView of an image that
   * cugfx made. */
  uint64_t native, native_view;
  /* The name of an image's format, or null for a buffer. The text belongs to cugfx. */
  const char* format;
} cugfx_resource_info;

/* Fills in `info`, whose struct_size you must set first. Gives CUGFX_NO_CONTEXT if the resource's context has ended. */
cugfx_status cugfx_resource_describe(cugfx_resource* resource, cugfx_resource_info* info);

/* ---- Rings ---- */

/* Makes up to 16 resources of one size and format take turns, so that CUDA can work on one while graphics uses another.
 * Until the ring is destroyed, graphics may use only the current slot, which at first is slot 0. */
cugfx_status cugfx_ring_create(cugfx_resource* const* resources, size_t count, cugfx_ring** ring);
/* These make a resource that always stands for the slot after the current one, or for the slot before it. Use it in
 * graphs, mappings and tensor calls like any other. Resizing it resizes every slot. */
cugfx_status cugfx_ring_next(cugfx_ring* ring, cugfx_resource** next);
cugfx_status cugfx_ring_previous(cugfx_ring* ring, cugfx_resource** previous);
/* Makes the next slot the current one. `current` is optional, and receives its index. */
cugfx_status cugfx_ring_advance(cugfx_ring* ring, size_t* current);

/* ---- Read-backs ---- */

typedef struct cugfx_region {
  uint32_t struct_size;
  /* The first corner and the size, in texels or in a buffer's elements. A side of 0 counts as 1. */
  size_t x, y, z;
  size_t width, height, depth;
} cugfx_region;

/* Starts to bring a resource's present contents to the host, after the context's earlier work on any stream, and does
 * not wait. `region` is optional, and is by default all of a buffer or of an image's first level. */
cugfx_status cugfx_read_back_start(cugfx_context* context, cugfx_resource* resource, const cugfx_region* region,
                                   cugfx_read_back** read_back);
/* Says whether cugfx_read_back_get would return without waiting, and how many bytes it gives. Both are optional. */
cugfx_status cugfx_read_back_poll(cugfx_read_back* read_back, uint32_t* ready, size_t* size);
/* Waits for the bytes and copies them out, as tightly packed rows. `size` must be their number. */
cugfx_status cugfx_read_back_get(cugfx_read_back* read_back, void* data, size_t size);

/* ---- Mapping ---- */

typedef struct cugfx_sampler {
  uint32_t struct_size;
  /* By default filtering is linear, coordinates run from 0 to 1, and edges are clamped. */
  uint32_t nearest, in_texels, wrap;
} cugfx_sampler;

/* Hands the resources to CUDA, for work that you queue on the cudaStream_t `stream` until cugfx_unmap. A null stream
 * means CUDA's legacy default stream. */
cugfx_status cugfx_map(cugfx_context* context, cugfx_resource* const* resources, size_t count, void* stream,
                       cugfx_mapping** mapping);
/* Hands the resources back to graphics, and destroys the mapping's handle even if that fails. The surfaces, textures
 * and pointers that the functions below returned are then no longer valid. */
cugfx_status cugfx_unmap(cugfx_mapping* mapping);

/* These return a mapped image's cudaSurfaceObject_t and cudaTextureObject_t, which belong to cugfx. `sampler` is
 * optional. On the host executor they give CUGFX_NO_CUDA_DEVICE. */
cugfx_status cugfx_mapped_surface(cugfx_mapping* mapping, cugfx_resource* image, uint64_t* surface);
cugfx_status cugfx_mapped_texture(cugfx_mapping* mapping, cugfx_resource* image, const cugfx_sampler* sampler,
                                  uint64_t* texture);
/* Returns the address and the size in bytes of a mapped buffer's elements. For an image it returns a copy, as rows
 * with no padding, which is written back when the mapping ends unless the image is read-only. */
cugfx_status cugfx_mapped_memory(cugfx_mapping* mapping, cugfx_resource* resource, void** data, size_t* size);

/* ---- Graphs ---- */

/* Makes an empty graph. Each cugfx_graph_add function appends to it, and the passes behave as if they ran in that
 * order. `name` is optional. */
cugfx_status cugfx_graph_create(const char* name, cugfx_graph** graph);
/* Queues one run of the graph. `executor` is optional, and receives the CUGFX_EXECUTOR value that was used. */
cugfx_status cugfx_run(cugfx_context* context, cugfx_graph* graph, uint32_t* executor);
/* Does the same on the cudaStream_t `stream`, after the work that is already there. A null stream means CUDA's legacy
 * default stream. Only a CUDA graph uses the stream. */
cugfx_status cugfx_run_on_stream(cugfx_context* context, cugfx_graph* graph, void* stream, uint32_t* executor);

/* Says why the graph's last run had its executor, as cugfx::RunInfo does. The text belongs to cugfx, and is valid until
 * the graph next runs or is destroyed. */
cugfx_status cugfx_run_reason(cugfx_graph* graph, const char** reason);

/* These make and change a parameter, which is a copy of up to 4096 bytes that passes read. It may change between
 * runs, and each run keeps the value that it started with. */
cugfx_status cugfx_param_create(const void* value, size_t size, cugfx_param** param);
cugfx_status cugfx_param_set(cugfx_param* param, const void* value, size_t size);

/* Loads the kernel named `entry` from PTX text, a cubin or a fat binary. A C++ kernel goes by its mangled name. The
 * code is copied, so you may free it when the call returns. */
cugfx_status cugfx_kernel_load(cugfx_context* context, const void* code, size_t size, const char* entry,
                               cugfx_kernel** kernel);

/* Gives every pass of the kernel new code, from the next run on. Its parameters must have the same sizes. If the code
 * is bad, the old code stays in use, and cugfx_last_error has the compiler's message. */
cugfx_status cugfx_kernel_replace(cugfx_kernel* kernel, const void* code, size_t size);

/* What a kernel receives for each kind of argument. */
enum {
  CUGFX_ARG_PARAM,   /* the bytes of a cugfx_param */
  CUGFX_ARG_BUFFER,  /* a pointer to a buffer's elements */
  CUGFX_ARG_SURFACE, /* an image's cudaSurfaceObject_t */
  CUGFX_ARG_TEXTURE, /* an image's cudaTextureObject_t */
  CUGFX_ARG_EXTENT   /* an int3: the size of the launch's `cover` */
};

typedef struct cugfx_arg {
  uint32_t struct_size;
  uint32_t kind;
  /* The cugfx_param or cugfx_resource that the argument comes from. */
  void* handle;
  /* Set this if the kernel only reads this buffer or surface. */
  uint32_t read_only;
  /* Set this if the parameter holds no address or CUDA handle. Otherwise a parameter of 8 bytes or more keeps its pass
   * from overlapping others, and lets it into the Vulkan queue only if the kernel's PTX shows that to be safe. */
  uint32_t plain_data;
  /* The sampler for a texture. It is optional. */
  const cugfx_sampler* sampler;
} cugfx_arg;

typedef struct cugfx_launch {
  uint32_t struct_size;
  uint32_t shared_bytes;
  /* The size of a block in threads, and of the grid in blocks. A side of 0 counts as 1. */
  uint32_t block[3], grid[3];
  /* If this is set, it replaces `grid`. The launch then has enough blocks to give each of the resource's texels or
   * elements one thread, however the resource is resized. */
  cugfx_resource* cover;
} cugfx_launch;

/* Adds a pass that launches the kernel. The number of arguments, and the size of each, are checked against the
 * kernel's parameters. */
cugfx_status cugfx_graph_add_kernel(cugfx_graph* graph, cugfx_kernel* kernel, const cugfx_launch* launch,
                                    const cugfx_arg* args, size_t count);

/* ---- Ready-made passes, as in <cugfx/kernels.hpp> ---- */

enum { CUGFX_TRANSFER_AS_STORED, CUGFX_TRANSFER_LINEAR, CUGFX_TRANSFER_SRGB };
enum { CUGFX_BT709, CUGFX_BT601, CUGFX_BT2020 };
enum { CUGFX_SITING_STANDARD, CUGFX_SITING_LEFT, CUGFX_SITING_TOP_LEFT, CUGFX_SITING_CENTER };
enum { CUGFX_TONE_CLAMP, CUGFX_TONE_REINHARD, CUGFX_TONE_ACES };
enum { CUGFX_FILTER_NEAREST, CUGFX_FILTER_SMOOTH };
enum { CUGFX_MAP_GREY, CUGFX_MAP_VIRIDIS, CUGFX_MAP_MAGMA, CUGFX_MAP_TURBO, CUGFX_MAP_COOLWARM };

typedef struct cugfx_tensor_layout {
  uint32_t struct_size;
  /* The number of channels, from 1 to 4. The default is 4. */
  uint32_t channels;
  /* If nonzero, each channel has a plane of its own (CHW). Otherwise each pixel's channels lie together (HWC). */
  uint32_t planar;
  /* If `flip` is nonzero, the first row in memory is the image's last. `transfer` is a CUGFX_TRANSFER value. */
  uint32_t flip, transfer;
  /* The distances between rows and between planes, in elements. By default they are tightly packed. */
  size_t row_pitch, plane_pitch;
  /* The numbers that stand for black and white, and a CUGFX_MAP value for one channel, as in cugfx::kernels. */
  float low, high;
  uint32_t color_map;
  /* The size of a tensor that is stretched over the image. By default it has the image's size. */
  uint32_t width, height;
  /* Leave this zero. It fills what would be padding, so that a later member cannot be read from stray bytes. */
  uint32_t reserved;
} cugfx_tensor_layout;

typedef struct cugfx_yuv_layout {
  uint32_t struct_size;
  uint32_t matrix, full_range, flip, transfer;
  /* The distance between rows, and the start of the chroma plane, in elements. By default the frame is tightly
   * packed. */
  size_t row_pitch, chroma_offset;
  /* A CUGFX_SITING value that says where the chroma samples lie. The default is the top left for BT.2020, the centre
   * for full-range BT.601, and otherwise the left. */
  uint32_t siting;
} cugfx_yuv_layout;

/* Fills an image with a linear RGBA colour. `color` is a parameter that holds four floats. */
cugfx_status cugfx_graph_add_fill(cugfx_graph* graph, cugfx_resource* image, cugfx_param* color);
cugfx_status cugfx_graph_add_copy(cugfx_graph* graph, cugfx_resource* destination, cugfx_resource* source);
/* These four convert between an image and a tensor, or an NV12 or P010 video frame. `layout` is optional. */
cugfx_status cugfx_graph_add_to_image(cugfx_graph* graph, cugfx_resource* image, cugfx_resource* buffer,
                                      const cugfx_tensor_layout* layout);
cugfx_status cugfx_graph_add_from_image(cugfx_graph* graph, cugfx_resource* buffer, cugfx_resource* image,
                                        const cugfx_tensor_layout* layout);
cugfx_status cugfx_graph_add_yuv_to_image(cugfx_graph* graph, cugfx_resource* image, cugfx_resource* buffer,
                                          const cugfx_yuv_layout* layout);
cugfx_status cugfx_graph_add_image_to_yuv(cugfx_graph* graph, cugfx_resource* buffer, cugfx_resource* image,
                                          const cugfx_yuv_layout* layout);
cugfx_status cugfx_graph_add_scale(cugfx_graph* graph, cugfx_resource* destination, cugfx_resource* source,
                                   uint32_t filter);
cugfx_status cugfx_graph_add_mips(cugfx_graph* graph, cugfx_resource* image);
/* Multiplies each colour by the exposure, and maps it into [0, 1] with a CUGFX_TONE curve. `exposure` is optional,
 * and is a parameter that holds one float. */
cugfx_status cugfx_graph_add_tone_map(cugfx_graph* graph, cugfx_resource* destination, cugfx_resource* source,
                                      uint32_t curve, cugfx_param* exposure);

/* ---- DLPack ---- */

struct DLManagedTensor;

typedef struct cugfx_draw_desc {
  uint32_t struct_size;
  /* If nonzero, a shape that could be either HWC or CHW is read as CHW. */
  uint32_t planar;
  uint32_t flip, transfer;
  /* The cudaStream_t on which the tensor is used. The default is CUDA's legacy default stream. */
  void* stream;
  /* These are as in cugfx_tensor_layout. */
  float low, high;
  uint32_t color_map;
  uint32_t reserved;
} cugfx_draw_desc;

/* Draws a tensor into an image, in order with the other work on the tensor's stream, and stretches it if it has another
 * size. Its shape is HW, HWC or CHW, perhaps in a batch of one. It may have 1 to 4 channels of bool, any integer type,
 * half, bfloat16, float or double, and any strides. It may lie on the context's GPU or on the host. The caller keeps
 * ownership of the tensor. `desc` is optional. */
cugfx_status cugfx_draw_tensor(cugfx_context* context, cugfx_resource* image, const struct DLManagedTensor* tensor,
                               const cugfx_draw_desc* desc);
/* Does the reverse, for a tensor of the image's size. It may wait if the tensor lies in host memory. */
cugfx_status cugfx_read_tensor(cugfx_context* context, cugfx_resource* image, const struct DLManagedTensor* tensor,
                               const cugfx_draw_desc* desc);
/* Returns a mapped buffer as a 1D tensor, with no copy. Use its elements only until the mapping ends. The caller
 * owns the tensor and must call its deleter, which is allowed at any time. */
cugfx_status cugfx_mapped_tensor(cugfx_mapping* mapping, cugfx_resource* buffer, struct DLManagedTensor** tensor);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size) */

#endif
