#include "engine/io/DetectorFile.h"
#include "engine/io/EventReader.h"
#include "engine/io/FieldFile.h"
#include "engine/io/PresetFile.h"
#include "engine/simulation/Generator.h"
#include "tests/support/EngineFixture.h"

using namespace tracklens;
using namespace tracklens::test;

namespace {

/// Every bit of every cell, link, track and vertex, run after run. The last variation is in `field`.
void compareWithCpu(Pipeline& gpu, const std::shared_ptr<const Event>& event, const Field& field) {
    Pipeline cpu({.backend = BackendChoice::Cpu});
    const std::vector<std::vector<std::string>> variations{
        {},
        {"useRiemannFit=true", "fit5as4=false", "vertex.useDBSCAN=true", "dupPassThrough=true", "chi2Coeff=0.9,1.8"},
        {"earlyFishbone=false", "lateFishbone=true", "fit5as4=false", "vertex.useIterative=true",
         "useSimpleTripletCleaner=true", "idealConditions=false"}};
    for (const std::string& preset : bundledPresetNames(*event->detector)) {
        if (preset.starts_with("generic"))
            continue;
        for (const std::vector<std::string>& changes : variations) {
            Settings settings = presetSettings(preset, changes, *event->detector);
            if (&changes == &variations.back())
                settings.field = field;
            const RunOptions options{.withGraph = true, .useCache = false, .withSeeds = true};
            const Result expected = cpu.run(event, settings, options);
            QVERIFY(!expected.tracks.empty());
            for (int round = 0; round < 3; ++round)
                QCOMPARE(firstDifference(gpu.run(event, settings, options), expected), "");
        }
    }
    QCOMPARE(gpu.backend().name, "cuda");
}

} // namespace

class BackendTest : public QObject {
    Q_OBJECT

private slots:
    void threadCountDoesNotMatter() {
        const auto withThreads = [](int threads) {
            return Pipeline({.backend = BackendChoice::Cpu, .threads = threads})
                .run(pileUpSample(), cmsSettings(), {.withGraph = true});
        };
        QCOMPARE(firstDifference(withThreads(1), withThreads(0)), "");
    }

    void missingCudaIsExplained() {
        const Pipeline automatic;
        if (automatic.backend().name == "cuda")
            QSKIP("this machine has a GPU");
        QVERIFY(!automatic.backend().note.empty());
        try {
            const Pipeline demanded({.backend = BackendChoice::Cuda});
            QFAIL("no error");
        } catch (const Error& error) {
            QVERIFY(std::string(error.what()).ends_with(automatic.backend().note));
        }
    }

    void gpuEqualsCpu_data() {
        QTest::addColumn<QString>("folder");
        for (const char* folder :
             {"cms-phase1/opendata", "cms-phase1/ttbar-pu0", "cms-phase1/ttbar-pu50", "cms-phase1/ttbar-pu200",
              "trackml/event21000", "cms-phase1/lead-lead", "cms-phase2/ttbar-pu0", "cms-phase2/ttbar-pu200"})
            QTest::newRow(folder) << folder;
    }

    void gpuEqualsCpu() {
        QFETCH(QString, folder);
        Pipeline gpu;
        if (gpu.backend().name != "cuda")
            QSKIP(gpu.backend().note.c_str());
        REQUIRE_SHARED_DATA();
        std::vector<std::string> notes;
        const Field map = loadField(sharedPath("data/fields/cms-rz.txt.gz"), {}, notes);
        const EventReader reader({.withTruth = false});
        for (const EventSource& source : findEvents({sharedPath("data") / folder.toStdString()}))
            compareWithCpu(gpu, reader.read(source), map);
    }

    void gpuEqualsCpuOnBundledAndGeneratedEvents() {
        Pipeline gpu;
        if (gpu.backend().name != "cuda")
            QSKIP(gpu.backend().note.c_str());
        std::vector events{pileUpSample(), smallSample()};
        for (const char* detector : {"cms-phase1", "cms-phase2", "trackml", "odd"})
            events.push_back(Generator(loadDetector(detector), {.pileUp = 20}).generate());
        for (const auto& event : events)
            compareWithCpu(gpu, event, defaultSettings(*event->detector).field);
    }
};

QTEST_APPLESS_MAIN(BackendTest)
#include "BackendTest.moc"
