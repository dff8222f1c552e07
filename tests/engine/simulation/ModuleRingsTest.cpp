#include "engine/analysis/Validation.h"
#include "engine/io/DetectorFile.h"
#include "engine/io/EventReader.h"
#include "engine/io/EventWriter.h"
#include "engine/io/GeneratorFile.h"
#include "engine/io/PresetFile.h"
#include "engine/io/Samples.h"
#include "engine/io/event/Geometry.h"
#include "engine/io/event/ModulesFile.h"
#include "engine/io/text/Strings.h"
#include "engine/reco/Pipeline.h"
#include "engine/simulation/Generator.h"
#include "engine/simulation/ModuleLayout.h"
#include "tests/support/ScratchFolder.h"
#include "tests/support/TestData.h"

using namespace tracklens;
using namespace tracklens::test;

namespace {

std::shared_ptr<const Detector> phase2() {
    return loadDetector("cms-phase2");
}

Detector withRing(const std::string& ring, const std::string& inBarrel = "") {
    return parseDetector(
        concat("version = 1\nname = \"mine\"\nnominalField = 2\nradiationLengthsPerCm = 0\npairs = []\nlayers = [\n"
               "{ name = \"B\", kind = \"barrel\", layer = 1, r = [3, 5], z = [-30, 30], sigma = [0, 0]",
               inBarrel,
               " },\n{ name = \"D\", kind = \"disk\", layer = 2, r = [3, 9], z = [29, 41], sigma = [0, 0] },\n]\n"
               "rings = [{ size = [1, 2], pitch = [0.01, 0.01], thickness = 0.02, ",
               ring, " }]\n"),
        "mine.toml");
}

bool isSameLine(const Vector3& a, const Vector3& b) {
    return std::fabs(a.x * b.x + a.y * b.y + a.z * b.z) > 0.99999;
}

bool isSameModule(const Module& a, const Module& b) {
    return a.volumeId == b.volumeId && a.layerId == b.layerId && distanceBetween(a.centre, b.centre) < 1e-3 &&
           isSameLine(a.axisU, b.axisU) && isSameLine(a.axisV, b.axisV) &&
           std::hypot(a.halfUAtMaxV - b.halfUAtMaxV, a.halfV - b.halfV, a.pitchV - b.pitchV) < 1e-5;
}

std::vector<Module> sharedModules(const std::string& folder) {
    return parseModules(readText({sharedPath("data") / folder / "detectors.csv.gz"}), folder, 0.1);
}

Result reconstruct(const std::shared_ptr<const Event>& event) {
    static Pipeline pipeline({.backend = BackendChoice::Cpu, .threads = 1});
    Parameters parameters = loadPreset("cms-phase2-trigger", *phase2());
    parameters.fit.useLayerMaterial = true;
    return pipeline.run(event, {parameters, Field::alongZ(3.8), {}}, {.minQuality = Quality::HighPurity});
}

} // namespace

class ModuleRingsTest : public QObject {
    Q_OBJECT

private slots:
    void placesTheModulesOfARing() {
        const std::vector<Module> modules =
            layOutModules(withRing("count = 4, phi = 90, r = 4, z = 10, odd = [0.5, 1], tilt = 30, mirror = true"));
        const Module& second = modules[1];
        QVERIFY(distanceBetween(second.centre, {-4.5, 0, 11}) < 1e-6);
        QVERIFY(distanceBetween(second.axisU, {0, -1, 0}) < 1e-6);
        QVERIFY(distanceBetween(second.axisV, {0.5, 0, std::sqrt(0.75F)}) < 1e-6);
        QCOMPARE(std::tuple(second.moduleId, second.halfV, second.thickness), std::tuple(2U, 1.0F, 0.02F));
        QVERIFY(distanceBetween(modules[5].centre, {-4.5, 0, -11}) < 1e-6);
        QVERIFY(distanceBetween(modules[5].axisV, {-0.5, 0, std::sqrt(0.75F)}) < 1e-6);
        QCOMPARE(modules[8].layer, 1); // the disk has no rings, and gets generic modules
    }

    void filesKeepTheRings() {
        for (const auto& detector : bundledDetectors()) {
            const Detector again = parseDetector(formatDetector(*detector), "again");
            QVERIFY2(std::ranges::equal(again.layers, detector->layers, {}, &Layer::rings, &Layer::rings),
                     detector->name.c_str());
        }
    }

    void refusesBadRings() {
        const std::pair<const char*, const char*> cases[] = {
            {"count = 4, r = 20, z = 0", "line 10: the ring at r = 20, z = 0 lies within the r and z of no layer"},
            {"count = 4, r = 4, z = 0, odd = [3, 0]", "no layer"},
            {"count = 4, r = 7, z = 35, mirror = true", "z = -35"},
            {"count = 4, r = 4, z = 29.5", "several layers"},
            {"count = 4, r = 4, z = 0, layer = \"D\"", "outside the r and z of the layer D"},
            {"count = 4, r = 4, z = 0, layer = \"E\"", "no layer is named"},
            {"count = 0, r = 4, z = 0", "count"},
            {"count = 4, r = [4, 5], z = 0", "r has more numbers than z"},
            {"count = 4, r = 4, z = []", "z needs a number"},
            {"count = 4, r = 4, z = 0, mirror = 1", "true or false"},
            {"count = 4, r = 4, z = 0, tlit = 3", "tlit"}};
        for (const auto& [ring, cause] : cases)
            VERIFY_CONTAINS(errorOf([&] { withRing(ring); }), cause);
        const std::string places = joined(std::vector<std::string>(101, "1"));
        VERIFY_CONTAINS(errorOf([&] { withRing("count = 1000, r = 4, z = [" + places + "]"); }), "limit of 100000");
        VERIFY_CONTAINS(errorOf([] { withRing("count = 4, r = 4, z = [0, 5]", ", modulesPerLadder = 3"); }),
                        "B has 2 rings, but modulesPerLadder = 3");
    }

    void theLayoutsAreTheRealOnes() {
        REQUIRE_SHARED_DATA();
        const std::vector<Module> modules = layOutModules(*phase2());
        QCOMPARE(modules.size(), 6764);
        QVERIFY(std::ranges::equal(modules, sharedModules("cms-phase2"), [](const Module& a, const Module& b) {
            return a.moduleId == b.moduleId && isSameModule(a, b);
        }));
        std::vector<Module> real = sharedModules("trackml");
        std::erase_if(real, [](const Module& module) { return module.volumeId > 9; });
        const std::vector<Module> ours = layOutModules(*loadDetector("trackml"));
        QCOMPARE(ours.size(), real.size());
        for (std::size_t i = 0; i < real.size(); ++i) {
            const auto isIt = [&](const Module& module) { return isSameModule(module, real[i]); };
            QVERIFY(real[i].volumeId == 8 ? isIt(ours[i]) : std::ranges::any_of(ours, isIt));
        }
    }

    void tiltedHitsGetTheirAxesWithoutAFile() {
        const auto sample = readEvent(phase2SampleFolder());
        QCOMPARE(sample->detector, phase2());
        QCOMPARE(joined(sample->notes), "");
        for (const Hit& hit : sample->hits)
            QCOMPARE(sample->modules->at(hit.frame).moduleId, hit.module);

        // Ids that are missing or of another numbering give way to the position.
        Event renumbered = *sample;
        for (Hit& hit : renumbered.hits)
            hit.module = hit.layer % 2 == 0 ? noIndex : hit.module / 2;
        const ScratchFolder folder;
        writeEvent(folder.path(), renumbered);
        QVERIFY(std::ranges::equal(readEvent(folder.path())->hits, sample->hits, {}, &Hit::frame, &Hit::frame));

        const auto tilted = std::ranges::find(renumbered.hits, 28, &Hit::layer);
        tilted->position = {28, 0, 0};
        writeEvent(folder.path(), renumbered);
        VERIFY_CONTAINS(joined(readEvent(folder.path())->notes), "lie on none of its modules");
        QVERIFY(!readEvent(sampleFolder())->modules);
    }

    void phase2SensorsAreThinOrBinary() {
        const GeneratorSettings gun{.process = HardProcess::Gun, .count = 300, .eta = {1.5, 1.5}, .secondaries = 0};
        std::vector<int> lengths;
        int macroPixels = 0;
        const auto event = Generator(phase2(), gun).generate();
        for (const Hit& hit : event->hits) {
            if (hit.layer == 0 && hit.sizeY > 0)
                lengths.push_back(hit.sizeY);
            if (hit.layer < 28)
                continue;
            const Module& module = event->modules->at(hit.frame);
            const float cell = (hit.position.z - module.centre.z) / module.axisV.z / module.pitchV - 0.5F;
            QVERIFY(hit.sizeY == 0 && std::fabs(cell - std::round(cell)) < 0.01);
            ++macroPixels;
        }
        QVERIFY(macroPixels > 800);
        std::ranges::sort(lengths);
        const double path = 8 * 1.5 * std::sinh(1.5); // 150 µm deep, in eighths of 100 µm
        QVERIFY(lengths[lengths.size() / 2] > path && lengths[lengths.size() / 2] < path + 8);
    }

    void phase2MuonsAreFoundWithUnitPulls() {
        const Generator generator(phase2(), {.process = HardProcess::Gun, .count = 100, .pt = {2, 10}, .eta = {-4, 4}});
        Validation validation;
        for (int number = 1; number <= 30; ++number) {
            const auto event = generator.generate(number);
            validation += validationOf(PreparedTruth(event, {}), reconstruct(event));
        }
        int pulls = 0;
        for (const Figure& figure : figuresOf(validation)) {
            if (figure.key.starts_with("pull") || figure.key == "efficiency") {
                QVERIFY2(figure.value > 0.85 && figure.value < 1.15, concat(figure.key, " ", figure.value).c_str());
                ++pulls;
            }
        }
        QCOMPARE(pulls, 6);
    }

    void storedSettingsKeepTheGenericModules() {
        const GeneratorSettings stored = loadGeneratorSettings(sourcePath("tests/fixtures/generator-v1.toml"));
        GeneratorSettings today = stored;
        today.realModules = true;
        QVERIFY(loadGeneratorSettings(sourcePath("tests/fixtures/generator-v2.toml")) == today);
        QCOMPARE(Generator(loadDetector("trackml"), stored).generate()->hits.size(), 1450);
        QCOMPARE(Generator(loadDetector("trackml"), today).generate()->modules->size(), 4004);
        QCOMPARE(Generator(phase2(), stored).generate()->modules->size(), 6764);
    }
};

QTEST_GUILESS_MAIN(ModuleRingsTest)
#include "ModuleRingsTest.moc"
