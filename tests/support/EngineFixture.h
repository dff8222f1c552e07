#pragma once

#include "engine/reco/Pipeline.h"
#include "tests/support/TestCuts.h"
#include "tests/support/TestData.h"
#include "tests/support/ToyEvent.h"

#include <optional>

namespace tracklens::test {

/// The bundled events, with and without pile-up.
std::shared_ptr<const Event> pileUpSample();
std::shared_ptr<const Event> smallSample();

/// What compareStages() finds, in words; empty if the results are identical.
QString firstDifference(const Result& a, const Result& b);

std::size_t countAtLeast(const Result& result, Quality quality);

/// A test class whose every function runs once on each back end. It calls listBackends() from initTestCase_data()
/// and startBackend() from init(), which skips CUDA where there is no GPU.
class EngineFixture : public QObject {
protected:
    static void listBackends();
    void startBackend();

    Result run(const std::shared_ptr<const Event>& event, const Settings& settings = cmsSettings());

    BackendChoice backend = BackendChoice::Cpu;
    std::optional<Pipeline> pipeline;
};

} // namespace tracklens::test
