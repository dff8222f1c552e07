#include "engine/reco/CudaReport.h"

#include "engine/reco/Executor.h"

#include <dlfcn.h>

#include <array>
#include <cstdlib>

namespace tracklens {
namespace {

/// The few functions of NVIDIA's driver interface that tell what is installed. Each returns 0 for success.
class Driver {
public:
    bool exists() const { return m_library != nullptr; }

    template <class... Arguments>
    bool call(const char* name, Arguments... arguments) const {
        const auto function = reinterpret_cast<int (*)(Arguments...)>(dlsym(m_library, name));
        return function && function(arguments...) == 0;
    }

private:
    void* m_library = dlopen("libcuda.so.1", RTLD_LAZY); // never closed: the driver may have started threads
};

std::string dotted(int major, int minor) {
    return std::to_string(major) + "." + std::to_string(minor);
}

std::string describeCard(const Driver& driver, int ordinal) {
    constexpr int majorCapability = 75; // CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR; the minor one follows
    std::array<char, 256> name{};
    int card = 0;
    int major = 0;
    int minor = 0;
    std::size_t bytes = 0;
    const bool answered = driver.call("cuDeviceGet", &card, ordinal) &&
                          driver.call("cuDeviceGetName", name.data(), int{name.size() - 1}, card) &&
                          driver.call("cuDeviceGetAttribute", &major, majorCapability, card) &&
                          driver.call("cuDeviceGetAttribute", &minor, majorCapability + 1, card) &&
                          driver.call("cuDeviceTotalMem_v2", &bytes, card);
    if (!answered)
        return "does not answer";
    return name.data() + (", compute capability " + dotted(major, minor)) + ", " + std::to_string(bytes >> 20) + " MiB";
}

void addDriverFacts(std::vector<std::string>& facts) {
    const Driver driver;
    if (!driver.exists()) {
        facts.emplace_back("driver: none (libcuda.so.1 cannot be loaded)");
        return;
    }
    int version = 0;
    facts.push_back(driver.call("cuDriverGetVersion", &version)
                        ? "driver: for CUDA up to " + dotted(version / 1000, version % 1000 / 10)
                        : "driver: libcuda.so.1 is there, but does not answer");
    int cards = 0;
    if (!driver.call("cuInit", 0U) || !driver.call("cuDeviceGetCount", &cards) || cards == 0)
        facts.emplace_back("cards: none");
    for (int card = 0; card < cards; ++card)
        facts.push_back("card " + std::to_string(card) + ": " + describeCard(driver, card));
    if (const char* chosen = std::getenv("CUDA_VISIBLE_DEVICES"))
        facts.push_back(std::string("CUDA_VISIBLE_DEVICES is \"") + chosen + "\"");
}

} // namespace

CudaReport examineCuda() {
    CudaReport report;
    try {
        report.verdict = makeCudaExecutor()->device();
        report.usable = true;
    } catch (const DeviceFailure& failure) {
        report.verdict = failure.what();
    }
#ifdef TRACKLENS_CUDA_BUILD
    report.facts.emplace_back("program: " TRACKLENS_CUDA_BUILD);
#endif
    addDriverFacts(report.facts);
    return report;
}

} // namespace tracklens
