#include "engine/cli/options/CommonOptions.h"
#include "engine/config/ParameterAccess.h"
#include "engine/io/ConditionsFile.h"
#include "engine/io/DetectorFile.h"
#include "engine/io/FieldFile.h"
#include "engine/io/OutputFile.h"
#include "engine/io/PresetFile.h"
#include "engine/io/text/Strings.h"
#include "tests/support/ScratchFolder.h"
#include "tests/support/TestCuts.h"
#include "tests/support/TestData.h"

using namespace tracklens;
using namespace tracklens::test;

namespace {

Field mapOf(const std::string& text, std::optional<double> cmPerUnit = {}) {
    std::vector<std::string> notes;
    return {{}, std::make_shared<FieldMap>(parseFieldMap(text, "map", cmPerUnit, notes))};
}

bool near(const Vector3& a, const Vector3& b) {
    return std::hypot(a.x - b.x, a.y - b.y, a.z - b.z) < 1e-5;
}

} // namespace

class SettingsFilesTest : public QObject {
    Q_OBJECT

private slots:
    void cmsDetectorIsPatatracks() {
        QCOMPARE(cms().layers.size(), 10U);
        QCOMPARE(cms().pairs.size(), 19U);
        QCOMPARE(pairName(cms(), 10), "BPix3 → FPix1-");
        QCOMPARE(cms().pairs[10].phiCut, 626);
        QCOMPARE(cms().pairs[10].maxZ, -15);
        QCOMPARE(std::ranges::count(cms().pairs, PairUse::Always, &LayerPair::built), 13);
        QCOMPARE(std::ranges::count(cms().pairs, PairUse::Never, &LayerPair::starts), 5);
        QCOMPARE(longestPath(cms()), 6U);
        QVERIFY(loadPreset("", cms()) == loadPreset("cms-best", cms()));
        QCOMPARE(loadPreset("cms-quadruplets", cms()).ntuplets.minHits, 4);
    }

    void bundledFilesSurviveSaving() {
        for (const auto& detector : bundledDetectors()) {
            const std::string text = formatDetector(*detector);
            QCOMPARE(formatDetector(parseDetector(text, "saved")), text);
            QCOMPARE(bundledPresetNames(*detector).at(0), detector->defaultPreset);
            for (const std::string& name : bundledPresetNames(*detector)) {
                const Parameters parameters = loadPreset(name, *detector);
                QVERIFY2(parsePreset(formatPreset(parameters, *detector), "saved", *detector) == parameters,
                         name.c_str());
            }
        }
    }

    void everyParameterSurvivesSaving() {
        for (const ParameterSpec& spec : parameterTable()) {
            Parameters parameters = defaultParameters(cms());
            ParameterValue value = spec.get(parameters);
            value.resize(std::max<std::size_t>(value.size(), 1));
            value.back() = spec.type == ParameterType::Real ? spec.range.min + (spec.range.max - spec.range.min) / 3
                           : value.back() == spec.range.max ? spec.range.min
                                                            : spec.range.max;
            setParameter(parameters, spec, value);
            QVERIFY2(parsePreset(formatPreset(parameters, cms()), "saved", cms()) == parameters, spec.key.data());
        }
    }

    void optionsBecomeSettings() {
        const ScratchFolder folder;
        CommonOptions options;
        options.preset = folder.write(
            "a.toml", "\xef\xbb\xbfversion = 1\r\ncellZ0Cut = 9\r\nphiCuts = 600\r\n[vertex]\r\neps = 0.1\r\n");
        options.assignments = {"phiCuts[2]=700"};
        const Settings settings = makeSettings(options, cms());
        QCOMPARE(settings.parameters.cells.z0Cut, 9);
        QCOMPARE(settings.parameters.cells.phiCuts[1], 600);
        QCOMPARE(settings.parameters.cells.phiCuts[2], 700);
        QCOMPARE(settings.parameters.vertex.eps, 0.1);
        QCOMPARE(settings.parameters.cells.ptCut, 0.5);
        QCOMPARE(settings.field.at({}).z, 3.8F);
    }

    void presetsIgnoreTheGlobalLocale() {
        struct DecimalComma : std::numpunct<char> {
            char do_decimal_point() const override { return ','; }
        };
        const std::locale before = std::locale::global(std::locale(std::locale::classic(), new DecimalComma));
        const auto restore = qScopeGuard([&] { std::locale::global(before); });
        QCOMPARE(parsePreset("version = 1\nz0Cut = +1_0.5", "a", cms()).cells.z0Cut, 10.5);
    }

    void badPresetsNameTheLine() {
        const std::pair<std::string, std::string> cases[] = {
            {"z0Cot = 1", "line 2: unknown parameter 'z0Cot'; the nearest is 'z0Cut'"},
            {"\nz0Cut = 99", "line 3: z0Cut = 99 is out of range"},
            {"z0Cut = nan", "line 2: z0Cut = nan is out of range"},
            {"z0Cut = \"9\"", "line 2: z0Cut must be a number, without quotes"},
            {"doZ0Cut = 1", "line 2: doZ0Cut must be true or false"},
            {"phiCuts = [1, 2]", "line 2: phiCuts needs 19 numbers"},
            {"z0Cut = 1,5", "line 2: not valid TOML"},
            {"a = [{ b = 0 { # a comment", "line 2: not valid TOML"},
            {"phiCuts = [1 2, # a comment\n3]\nz0Cut = 1", "line 2: not valid TOML"},
            {"a = [[1 x, # a comment\n[b = 2]]\n[c]", "line 2: not valid TOML"},
            {"z0Cut = 1e999", "line 2: not valid TOML: the number is out of range"},
            {"fit5as4 = true\nfitNas4 = false", "line 3: fitNas4 sets the same parameter as line 2"},
            {"vertex.useDensity = true\nvertex.useDBSCAN = true", "line 2: vertex.useDensity contradicts"},
            {"a = " + std::string(50'000, '['), "line 2: values are nested more than 8 deep"},
        };
        for (const auto& [text, message] : cases)
            VERIFY_CONTAINS(errorOf([&] { parsePreset("version = 1\n" + text, "a", cms()); }), "a, " + message);
        VERIFY_CONTAINS(errorOf([] { parsePreset("version = 2", "a", cms()); }), "the file has version 2");
        VERIFY_CONTAINS(errorOf([] { parsePreset("z0Cut = 2", "a", cms()); }), "the version is missing");
    }

    void badDetectorsNameTheLine() {
        const auto problem = [](const std::string& from, const std::string& to) {
            std::string text = formatDetector(cms());
            return errorOf([&] { parseDetector(text.replace(text.find(from), from.size(), to), "a"); });
        };
        VERIFY_CONTAINS(problem("title", "titel"), "a, line 4: unknown key 'titel'");
        VERIFY_CONTAINS(problem("3.8", "0"), "a, line 6: nominalField must not be 0");
        VERIFY_CONTAINS(problem("[2.72, 3.39]", "[4, 3]"), "a, line 14: r must give its lower end first");
        VERIFY_CONTAINS(problem("outer = \"BPix2\"", "outer = \"B2\""), "no layer is named 'B2'");
        VERIFY_CONTAINS(problem("inner = \"BPix1\"", "inner = \"BPix4\""), "form a loop");
    }

    void constantFields() {
        std::vector<std::string> notes;
        QCOMPARE(loadField("-3.8T", {}, notes).constant, (Vector3{0, 0, -3.8F}));
        QCOMPARE(loadField("0.1, 0,2", {}, notes).constant, (Vector3{0.1F, 0, 2}));
        VERIFY_CONTAINS(errorOf([&] { loadField("3,8", {}, notes); }), "decimals take a point");
        VERIFY_CONTAINS(errorOf([&] { loadField("nan", {}, notes); }), "is not within");
        VERIFY_CONTAINS(errorOf([&] { loadField("strong", {}, notes); }), "nor a file");
    }

    void fieldMaps() {
        // Bz = 2 + z/(1 m) and Br = r/(1 m), which linear interpolation gives exactly.
        const std::string bare = "% r z Br Bz, in mm\n500 1000 0.5 3\n0 -1000 0 1\n0 1000 0 3\n500 -1000 0.5 1\n";
        const std::string named = "Bz [G];Br [G];Z (m);R (m)\n3e4;5e3;1;0,5\n1e4;0;-1;0\n3e4;0;1;0\n1e4;5e3;-1;0,5\n";
        std::string cartesian;
        for (int i = 0; i < 8; ++i) {
            const double x = i & 1 ? 1 : -1, y = i & 2 ? 1 : -1, z = i & 4 ? 1 : -1;
            cartesian += concat(1000 * x, " ", 1000 * y, " ", 1000 * z, " ", x, " ", y, " ", 2 + z, "\n");
        }
        for (const std::string& text : {bare, named, cartesian})
            QVERIFY2(near(mapOf(text).at({6, -8, 25}), {0.06F, -0.08F, 2.25F}), text.c_str());
        QVERIFY(near(mapOf(bare, 1).at({60, -80, 250}), {0.06F, -0.08F, 2.25F}));
        QVERIFY(near(mapOf("0 0 0 2\n0 1000 0 1\n500 0 0 2\n500 1000 0.4 1\n").at({50, 0, -50}), {-0.2F, 0, 1.5F}));

        VERIFY_CONTAINS(errorOf([&] { mapOf(bare + "0 1000 0 3\n"); }),
                        "line 6: line 4 gives the field at the same point");
        VERIFY_CONTAINS(errorOf([&] { mapOf(bare + "1000 1000 0 3\n"); }), "line 6: the file ends after 5 points");
        VERIFY_CONTAINS(errorOf([&] { mapOf(bare + "600 1000 0 3\n"); }), "not evenly spaced in r");
        VERIFY_CONTAINS(errorOf([&] { mapOf("0 0 0 38000\n"); }), "line 1: Bz = '38000' is above 100 T");
    }

    void aMapAsActsWritesItIsInMillimetres() {
        std::vector<std::string> notes;
        const Field field = loadField(hardCase("acts-field-rz.csv"), {}, notes);
        QVERIFY(near(field.at({30, 0, 90}), {0.1669F, 0, 1.26102F}));
        QVERIFY(near(field.at({0, 0, -72}), {0, 0, 1.46541F}));
    }

    void conditionsSurviveSaving() {
        const ScratchFolder folder;
        const Field map = mapOf("500 1000 0.5 3\n0 -1000 0 1\n0 1000 0 3\n500 -1000 0.5 1\n");
        saveConditions(folder.path(), {map, Vector3{0.1F, 0, -2}});
        std::vector<std::string> notes;
        const StatedConditions read = loadConditions({folder.path(conditionsFileName)}, notes);
        QVERIFY(read.beamSpot == Vector3({0.1F, 0, -2}) && notes.empty());
        QCOMPARE(read.field.value_or(Field{}).at({6, -8, 25}), map.at({6, -8, 25}));
    }

    void badConditionsNameTheLine() {
        const auto errorIn = [](const std::string& line) {
            std::vector<std::string> notes;
            return errorOf([&] { parseConditions("version = 1\n" + line, {"conditions.toml"}, notes); });
        };
        for (const char* line : {"field = 2", "field_t = 3800", "field_t = nan", "beam_spot_cm = [1, 2]",
                                 "units = 'inch'", "field_map = 'absent.txt'"})
            VERIFY_CONTAINS(errorIn(line), "line 2");
    }

    void sharedFieldMaps() {
        REQUIRE_SHARED_DATA();
        std::vector<std::string> notes;
        QVERIFY(std::fabs(loadField(sharedPath("data/fields/cms-rz.txt.gz"), {}, notes).at({}).z - 3.8112) < 5e-5);
        QVERIFY(notes.empty());
        const Field beast = loadField(sharedPath("data/fields/beast-rz.dat.gz"), {}, notes);
        QVERIFY(near(beast.at({250, 0, 500}), {0.035F, 0, 0.052F}));
        VERIFY_CONTAINS(joined(notes), "is read in cm");
    }

    void filesAreReplacedWhole() {
        const ScratchFolder folder;
        writeFileAtomically(folder.path("new/a.txt"), "first");
        std::filesystem::create_symlink("a.txt", folder.path("new/link"));
        writeFileAtomically(folder.path("new/link"), "second");
        QCOMPARE(folder.read("new/a.txt"), "second");
        VERIFY_CONTAINS(errorOf([&] { writeFileAtomically(folder.path("new"), "x"); }), "new: cannot write the file");
        QCOMPARE(std::distance(std::filesystem::recursive_directory_iterator(folder.path()), {}), 3);
    }
};

QTEST_APPLESS_MAIN(SettingsFilesTest)
#include "SettingsFilesTest.moc"
