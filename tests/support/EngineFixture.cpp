#include "tests/support/EngineFixture.h"

#include "engine/analysis/debug/StageDifference.h"
#include "engine/io/EventReader.h"

#include <algorithm>

namespace tracklens::test {

std::shared_ptr<const Event> pileUpSample() {
    static const auto event = readEvent(busyEvent());
    return event;
}

std::shared_ptr<const Event> smallSample() {
    static const auto event = readEvent(quietEvent());
    return event;
}

QString firstDifference(const Result& a, const Result& b) {
    const std::optional<StageDifference> difference = compareStages(a, b);
    return difference ? QString::fromStdString(difference->text({}, "in the first", "in the second")) : "";
}

std::size_t countAtLeast(const Result& result, Quality quality) {
    return std::ranges::count_if(result.tracks, [quality](const Track& track) { return track.quality >= quality; });
}

void EngineFixture::listBackends() {
    QTest::addColumn<bool>("onCuda");
    QTest::newRow("cpu") << false;
    QTest::newRow("cuda") << true;
}

void EngineFixture::startBackend() {
    QFETCH_GLOBAL(bool, onCuda);
    backend = onCuda ? BackendChoice::Cuda : BackendChoice::Cpu;
    try {
        pipeline.emplace(EngineOptions{.backend = backend});
    } catch (const Error& error) {
        QVERIFY2(onCuda, error.what());
        QSKIP(error.what());
    }
}

Result EngineFixture::run(const std::shared_ptr<const Event>& event, const Settings& settings) {
    return pipeline->run(event, settings, {.withGraph = true, .withSeeds = true});
}

} // namespace tracklens::test
