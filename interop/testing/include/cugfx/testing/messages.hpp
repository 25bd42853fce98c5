#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace cugfx::testing {

using Messages = std::vector<std::string>;

/// The errors and warnings of a device's validation layer or debug output.
class MessageSource {
 public:
  /// For a test that expects some.
  [[nodiscard]] Messages take_messages() { return std::exchange(*messages_, {}); }
  /// Outlives the device, for what is said as that is destroyed: leaks above all.
  [[nodiscard]] std::shared_ptr<const Messages> messages() const { return messages_; }

 protected:
  [[nodiscard]] Messages& heard() const { return *messages_; }

 private:
  std::shared_ptr<Messages> messages_ = std::make_shared<Messages>();
};

}  // namespace cugfx::testing
