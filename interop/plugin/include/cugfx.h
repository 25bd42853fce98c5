/* The C interface of cugfx, in libcugfx.so.
 *
 * - A function that returns a status changes nothing if it fails, and cugfx_last_error says why.
 * - Handles are checked: one that is null, destroyed or of another type is CUGFX_INVALID_ARGUMENT.
 * - Handles may be destroyed in any order. Graphs and mappings keep alive what they use.
 * - In a struct, set struct_size to its sizeof. Zero is every other member's default. A struct that a function
 *   marks as optional may be null. A struct from an earlier, shorter header gets the defaults for the rest.
 * - One thread at a time uses a context, its graphs and its resources.
 */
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

/* The numbers are those of cugfx::ErrorCode. */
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

/* One line about this thread's last failure. It lasts until the next one. */
const char* cugfx_last_error(void);
/* major * 1000000 + minor * 1000 + patch. */
uint32_t cugfx_version(void);

typedef struct cugfx_context cugfx_context;
/* An image or a buffer. */
typedef struct cugfx_resource cugfx_resource;
typedef struct cugfx_mapping cugfx_mapping;
typedef struct cugfx_graph cugfx_graph;
typedef struct cugfx_param cugfx_param;
typedef struct cugfx_kernel cugfx_kernel;

/* Ends a handle of any type; null is allowed. A mapping is handed back to graphics. */
cugfx_status cugfx_destroy(void* handle);

/* ---- Contexts ---- */

enum { CUGFX_EXECUTOR_CUDA_GRAPH, CUGFX_EXECUTOR_IN_QUEUE, CUGFX_EXECUTOR_HOST };

typedef void (*cugfx_function)(void);

typedef struct cugfx_context_desc {
  uint32_t struct_size;
  uint32_t executor;
  /* A cudaStream_t to launch graphs on. By default a new one, ordered with CUDA's legacy default stream. */
  void* stream;
  /* Hears of what is not an error, such as a slower route. By default that goes to standard error. */
  void (*log)(void* user, const char* message);
  void* user;
} cugfx_context_desc;

typedef struct cugfx_vulkan_desc {
  uint32_t struct_size;
  uint32_t queue_family;
  void* instance;
  void* physical_device;
  /* With timelineSemaphore, bufferDeviceAddress and the extensions of cugfx_vulkan_requirements. */
  void* device;
  void* queue;
  /* vkGetInstanceProcAddr. By default the system's loader is used. */
  cugfx_function get_instance_proc_addr;
  /* Called around each submit, for a queue that other threads use. Give both or neither. */
  void (*lock_queue)(void* user);
  void (*unlock_queue)(void* user);
  void* user;
} cugfx_vulkan_desc;

/* Borrows the OpenGL context that is current. `desc` is optional. */
cugfx_status cugfx_gl_context_create(cugfx_function (*get_proc_address)(const char* name),
                                     const cugfx_context_desc* desc, cugfx_context** context);
/* `desc` is optional. Destroy the context before the VkDevice. */
cugfx_status cugfx_vulkan_context_create(const cugfx_vulkan_desc* vulkan, const cugfx_context_desc* desc,
                                         cugfx_context** context);

typedef struct cugfx_requirements {
  uint32_t struct_size;
  /* Whether the device can have bufferDeviceAddress, which CUGFX_EXECUTOR_IN_QUEUE needs. */
  uint32_t buffer_device_address;
  uint32_t extension_count;
  const char* extensions[16];
} cugfx_requirements;

/* What to enable on the device, which need not exist yet. */
cugfx_status cugfx_vulkan_requirements(const cugfx_vulkan_desc* vulkan, cugfx_requirements* requirements);
/* Waits for everything that the context has queued. */
cugfx_status cugfx_wait(cugfx_context* context);

/* ---- Resources ---- */

enum { CUGFX_READ_WRITE, CUGFX_READ_ONLY, CUGFX_WRITE_DISCARD };
enum { CUGFX_ROUTE_AUTO, CUGFX_ROUTE_EXTERNAL, CUGFX_ROUTE_REGISTERED, CUGFX_ROUTE_STAGED };
enum { CUGFX_IMAGE_2D, CUGFX_IMAGE_1D, CUGFX_IMAGE_3D, CUGFX_IMAGE_CUBE };
enum { CUGFX_UINT8, CUGFX_UINT16, CUGFX_FLOAT16, CUGFX_FLOAT32, CUGFX_INT32 };

typedef struct cugfx_sharing {
  uint32_t struct_size;
  uint32_t access;
  uint32_t route;
  /* Refuses a resource that would be staged. */
  uint32_t zero_copy;
} cugfx_sharing;

typedef struct cugfx_image_desc {
  uint32_t struct_size;
  uint32_t kind;
  /* The sides that the kind does not have are ignored. */
  uint32_t width, height, depth;
  /* 0 for an image that is not layered. */
  uint32_t layers;
  /* Mip levels; by default 1. */
  uint32_t levels;
  /* The VkImageLayout that it rests in; by default SHADER_READ_ONLY_OPTIMAL. */
  uint32_t vulkan_layout;
  /* A name from the format table; by default "rgba8_unorm". */
  const char* format;
  const char* name;
} cugfx_image_desc;

/* An image or buffer of the application's, which must outlive the resource and the work queued on it. */
typedef struct cugfx_vulkan_object {
  uint32_t struct_size;
  /* The VkImageLayout that an image rests in; by default SHADER_READ_ONLY_OPTIMAL. */
  uint32_t layout;
  /* The VkImage or VkBuffer, and the VkImageCreateInfo or VkBufferCreateInfo that it was made with. */
  uint64_t handle;
  const void* create_info;
  /* Its exportable VkDeviceMemory, and the size of all of that. With none, it is staged. */
  uint64_t memory, memory_size, memory_offset;
  uint32_t dedicated;
} cugfx_vulkan_object;

/* `sharing` is optional in all of these. `element` is a buffer's type, such as CUGFX_FLOAT32. */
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

/* Graphs follow by themselves. A buffer's count is its width. The sides that a resource does not have are 0 or 1. */
cugfx_status cugfx_resize(cugfx_resource* resource, size_t width, size_t height, size_t depth);

typedef struct cugfx_resource_info {
  uint32_t struct_size;
  uint32_t route;
  size_t width, height, depth;
  /* Changes whenever the size or the handles do. */
  uint64_t generation;
  /* The OpenGL name, VkImage or VkBuffer, and the VkImageView of an image that cugfx made. */
  uint64_t native, native_view;
  /* Null for a buffer. */
  const char* format;
} cugfx_resource_info;

cugfx_status cugfx_resource_describe(cugfx_resource* resource, cugfx_resource_info* info);

/* ---- Mapping ---- */

typedef struct cugfx_sampler {
  uint32_t struct_size;
  /* By default filtering is linear, coordinates run from 0 to 1, and edges are clamped. */
  uint32_t nearest, in_texels, wrap;
} cugfx_sampler;

/* Hands the resources to CUDA for work on a cudaStream_t. Null is CUDA's legacy default stream. */
cugfx_status cugfx_map(cugfx_context* context, cugfx_resource* const* resources, size_t count, void* stream,
                       cugfx_mapping** mapping);
/* Hands them back, and ends the handle even if that fails. What the functions below gave ends with it. */
cugfx_status cugfx_unmap(cugfx_mapping* mapping);

/* A cudaSurfaceObject_t and a cudaTextureObject_t. `sampler` is optional. */
cugfx_status cugfx_mapped_surface(cugfx_mapping* mapping, cugfx_resource* image, uint64_t* surface);
cugfx_status cugfx_mapped_texture(cugfx_mapping* mapping, cugfx_resource* image, const cugfx_sampler* sampler,
                                  uint64_t* texture);
/* A buffer's elements, or a copy of an image as rows with no padding, which is written back unless read-only. */
cugfx_status cugfx_mapped_memory(cugfx_mapping* mapping, cugfx_resource* resource, void** data, size_t* size);

/* ---- Graphs ---- */

/* `name` is optional. */
cugfx_status cugfx_graph_create(const char* name, cugfx_graph** graph);
/* Queues one run. `executor` is optional, and receives the one that was used. */
cugfx_status cugfx_run(cugfx_context* context, cugfx_graph* graph, uint32_t* executor);

/* A value of up to 4096 bytes that may change between runs. Each run keeps the value that it started with. */
cugfx_status cugfx_param_create(const void* value, size_t size, cugfx_param** param);
cugfx_status cugfx_param_set(cugfx_param* param, const void* value, size_t size);

/* Copies PTX text, a cubin or a fat binary, and finds the kernel with that (mangled) name in it. */
cugfx_status cugfx_kernel_load(cugfx_context* context, const void* code, size_t size, const char* entry,
                               cugfx_kernel** kernel);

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
  /* The cugfx_param or cugfx_resource. */
  void* handle;
  /* The kernel only reads this buffer or surface. */
  uint32_t read_only;
  /* This parameter holds no address or CUDA handle. One of 8 bytes or more needs that to run in the Vulkan queue. */
  uint32_t plain_data;
  /* Optional, for a texture. */
  const cugfx_sampler* sampler;
} cugfx_arg;

typedef struct cugfx_launch {
  uint32_t struct_size;
  uint32_t shared_bytes;
  /* A side of 0 is 1. */
  uint32_t block[3], grid[3];
  /* In place of `grid`: enough blocks for one thread a texel or element, however it is resized. */
  cugfx_resource* cover;
} cugfx_launch;

/* The number of arguments, and the size of each, are checked against the kernel's. */
cugfx_status cugfx_graph_add_kernel(cugfx_graph* graph, cugfx_kernel* kernel, const cugfx_launch* launch,
                                    const cugfx_arg* args, size_t count);

/* ---- Ready-made passes, as in <cugfx/kernels.hpp> ---- */

enum { CUGFX_TRANSFER_AS_STORED, CUGFX_TRANSFER_LINEAR, CUGFX_TRANSFER_SRGB };
enum { CUGFX_BT709, CUGFX_BT601, CUGFX_BT2020 };
enum { CUGFX_SITING_STANDARD, CUGFX_SITING_LEFT, CUGFX_SITING_TOP_LEFT, CUGFX_SITING_CENTER };
enum { CUGFX_TONE_CLAMP, CUGFX_TONE_REINHARD, CUGFX_TONE_ACES };
enum { CUGFX_FILTER_NEAREST, CUGFX_FILTER_SMOOTH };

typedef struct cugfx_tensor_layout {
  uint32_t struct_size;
  /* 1, 3 or, by default, 4. */
  uint32_t channels;
  /* CHW, and not HWC. */
  uint32_t planar;
  uint32_t flip, transfer;
  /* In elements; by default tightly packed. */
  size_t row_pitch, plane_pitch;
} cugfx_tensor_layout;

typedef struct cugfx_yuv_layout {
  uint32_t struct_size;
  uint32_t matrix, full_range, flip, transfer;
  /* In elements; by default tightly packed. */
  size_t row_pitch, chroma_offset;
  /* Where chroma lies. By default that is top left for BT.2020, the centre for full-range BT.601, and otherwise left.
   */
  uint32_t siting;

} cugfx_yuv_layout;

/* `color` is a parameter of four floats. */
cugfx_status cugfx_graph_add_fill(cugfx_graph* graph, cugfx_resource* image, cugfx_param* color);
cugfx_status cugfx_graph_add_copy(cugfx_graph* graph, cugfx_resource* destination, cugfx_resource* source);
/* `layout` is optional in these three. */
cugfx_status cugfx_graph_add_to_image(cugfx_graph* graph, cugfx_resource* image, cugfx_resource* buffer,
                                      const cugfx_tensor_layout* layout);
cugfx_status cugfx_graph_add_from_image(cugfx_graph* graph, cugfx_resource* buffer, cugfx_resource* image,
                                        const cugfx_tensor_layout* layout);
cugfx_status cugfx_graph_add_yuv_to_image(cugfx_graph* graph, cugfx_resource* image, cugfx_resource* buffer,
                                          const cugfx_yuv_layout* layout);
cugfx_status cugfx_graph_add_scale(cugfx_graph* graph, cugfx_resource* destination, cugfx_resource* source,
                                   uint32_t filter);
cugfx_status cugfx_graph_add_mips(cugfx_graph* graph, cugfx_resource* image);
/* `exposure` is optional, and a parameter of one float. */
cugfx_status cugfx_graph_add_tone_map(cugfx_graph* graph, cugfx_resource* destination, cugfx_resource* source,
                                      uint32_t curve, cugfx_param* exposure);

/* ---- DLPack ---- */

struct DLManagedTensor;

typedef struct cugfx_draw_desc {
  uint32_t struct_size;
  /* Reads a shape that fits both ways as CHW. */
  uint32_t planar;
  uint32_t flip, transfer;
  /* The cudaStream_t that the tensor is used on; by default CUDA's legacy default stream. */
  void* stream;
} cugfx_draw_desc;

/* Draws a tensor of the image's size, in order with the work on its stream. It is HW, HWC or CHW, perhaps in a batch
 * of one, with 1, 3 or 4 channels of uint8, uint16, half or float, and any strides. It stays the caller's.
 * `desc` is optional. */
cugfx_status cugfx_draw_tensor(cugfx_context* context, cugfx_resource* image, const struct DLManagedTensor* tensor,
                               const cugfx_draw_desc* desc);
/* A mapped buffer as a 1D tensor, with no copy. Use its elements only while mapped; call its deleter at any time. */
cugfx_status cugfx_mapped_tensor(cugfx_mapping* mapping, cugfx_resource* buffer, struct DLManagedTensor** tensor);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size) */

#endif
