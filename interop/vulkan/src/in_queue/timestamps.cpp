#include "in_queue/timestamps.hpp"

namespace cugfx::vk {

Timestamps::Timestamps(const Api& api, detail::RetireQueue& retire_queue, std::size_t passes)
    : api_(api), count_(static_cast<std::uint32_t>(passes + 1)) {
  const VkQueryPoolCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = count_};
  Owned<VkQueryPool> pool(api.device, api.CreateQueryPool, api.DestroyQueryPool, info, "create a pool of timestamps");
  pool_ = pool;
  kept_pool_ = retire_queue.keep(std::make_shared<Owned<VkQueryPool>>(std::move(pool)));
}

void Timestamps::start(VkCommandBuffer commands) const {
  api_.CmdResetQueryPool(commands, pool_, 0, count_);
  api_.CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_, 0);
}

void Timestamps::mark_end(VkCommandBuffer commands, std::size_t pass) const {
  api_.CmdWriteTimestamp(commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool_, static_cast<std::uint32_t>(pass + 1));
}

detail::PassDurations Timestamps::durations() const {
  std::vector<std::uint64_t> ticks(count_);
  check(api_.GetQueryPoolResults(api_.device, pool_, 0, count_, count_ * sizeof(std::uint64_t), ticks.data(),
                                 sizeof(std::uint64_t), VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT),
        "read the timestamps");
  detail::PassDurations durations;
  for (std::size_t index = 1; index < ticks.size(); ++index) {
    durations.emplace_back(static_cast<double>(ticks[index] - ticks[index - 1]) * api_.nanoseconds_per_tick / 1000);
  }
  return durations;
}

}  // namespace cugfx::vk
