#pragma once

#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace cugfx::testing {

using Messages = std::vector<std::string>;

/// Collects the errors and warnings from a device's validation layer or debug output.
class MessageSource {
 public:
  /// Returns the messages so far and forgets them. A test that expects messages calls it so that they do not fail it.
  [[nodiscard]] Messages take_messages() { return std::exchange(*messages_, {}); }
  /// Returns the list that messages are added to. It outlives the device, so it also holds what is reported while the
  /// device is destroyed, such as leaks.
  [[nodiscard]] std::shared_ptr<const Messages> messages() const { return messages_; }

 protected:
  [[nodiscard]] Messages& heard() const { return *messages_; }

 private:
  std::shared_ptr<Messages> messages_ = std::make_shared<Messages>();
};

}  // namespace cugfx::testing
