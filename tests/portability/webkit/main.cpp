// Takes each WGSL file that is named through Safari's compiler. It writes the Metal to FILE.safari, or else the reason to
// FILE.safari.refused.

#include "config.h"

#include "WGSL.h"
#include "WGSLShaderModule.h"
#include <fstream>
#include <sstream>
#include <wtf/MainThread.h>

// What every Apple GPU since the A11 offers.
constexpr unsigned APPLE_FAMILY = 4;
constexpr uint32_t WORKGROUP_BYTES = 32768;
constexpr uint32_t BUFFERS = 31;

using Outcome = Variant<String, WGSL::Error>;

static Outcome toMetal(const std::string& wgsl) {
  WGSL::Configuration limits {
    .maxBuffersForComputeStage = BUFFERS,
    .maximumCombinedWorkgroupVariablesSize = WORKGROUP_BYTES,
  };
  auto checked = WGSL::staticCheck(String::fromUTF8(wgsl.c_str()), std::nullopt, limits);
  if (auto* failed = std::get_if<WGSL::FailedCheck>(&checked)) return failed->errors.first();
  WGSL::ShaderModule& module = std::get<WGSL::SuccessfulCheck>(checked).ast;

  auto prepared = WGSL::prepare(module, "main"_s, nullptr);
  if (auto* error = std::get_if<WGSL::Error>(&prepared)) return *error;

  HashMap<String, WGSL::ConstantValue> noOverrides;
  return WGSL::generate(module, std::get<WGSL::PrepareResult>(prepared), noOverrides, { .appleGPUFamily = APPLE_FAMILY });
}

int main(int count, char** paths) {
  WTF::initializeMainThread();
  for (int at = 1; at < count; at++) {
    std::string path = paths[at];
    std::stringstream wgsl;
    wgsl << std::ifstream(path).rdbuf();
    auto outcome = toMetal(wgsl.str());
    if (auto* error = std::get_if<WGSL::Error>(&outcome))
      std::ofstream(path + ".safari.refused") << "line " << error->lineNumber() << ": " << error->message().utf8().data();
    else
      std::ofstream(path + ".safari") << std::get<String>(outcome).utf8().data();
  }
}
