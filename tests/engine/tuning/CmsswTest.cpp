#include "engine/io/PresetFile.h"
#include "engine/io/cmssw/CmsswFile.h"
#include "engine/io/text/Strings.h"
#include "engine/tuning/VariedCut.h"
#include "tests/support/EngineFixture.h"
#include "tests/support/ScratchFolder.h"

#include <QProcess>

#include <random>

using namespace tracklens;
using namespace tracklens::test;

namespace {

CmsswImport imported(const std::string& text, const std::string& module = "") {
    return importCmssw(text, "test_cfi.py", cms(), module);
}

std::string producer(const std::string& entries) {
    return "tracks = cms.EDProducer('CAHitNtupletAlpakaPhase1@alpaka',\n" + entries + ")\n";
}

QString listed(const std::vector<std::string>& lines) {
    return QString::fromStdString(joined(lines, "\n"));
}

/// Each number is redrawn with this chance.
Parameters randomParameters(std::mt19937& random, double chance) {
    Parameters parameters = loadPreset(random() % 2 ? "cms-triplets" : "cms-run3-trigger", cms());
    std::uniform_real_distribution<double> uniform;
    for (const ParameterSpec& spec : parameterTable()) {
        for (Index element = 0; element < spec.get(parameters).size(); ++element) {
            const VariedCut cut{&spec, {element}, spec.range};
            if (uniform(random) < chance)
                parameters = withValues(parameters, {&cut, 1}, std::vector{cut.valueAt(1.2 * uniform(random) - 0.1)});
        }
    }
    parameters.selector.use &= !parameters.selector.weights.empty();
    return parameters;
}

} // namespace

// Defined below the class, since moc loses its way in raw strings.
extern const char* const standInCheck;
extern const char* const realisticFile;

class CmsswTest : public QObject {
    Q_OBJECT

private slots:
    void exportThenImportGivesTheSameCuts() {
        std::vector<Parameters> cases{
            cmsSettings({"maxNumberOfDoublets=524288"}).parameters,
            cmsSettings({"z0Cut=0", "maxDYsize12=0", "maxDYsize=0", "maxDYPred=0"}).parameters};
        for (const std::string& preset : bundledPresetNames(cms()))
            cases.push_back(loadPreset(preset, cms()));
        std::mt19937 random(1);
        for (int k = 0; k < 200; ++k)
            cases.push_back(randomParameters(random, k % 2 ? 0.05 : 0.6));
        for (const Parameters& parameters : cases) {
            for (const CmsswRelease release : cmsswReleases) {
                const CmsswImport back = imported(exportCmssw(parameters, cms(), release).text);
                QCOMPARE(differences(back.parameters, parameters), "");
                QCOMPARE(listed(back.unmatched), "");
            }
        }
    }

    void theProducersAloneHoldTheTriggerCuts() {
        Parameters trigger = loadPreset("cms-run3-trigger", cms());
        const CmsswExport flat = exportCmssw(trigger, cms(), CmsswStyle::Flat);
        QCOMPARE(listed(flat.unmatched), "");
        QCOMPARE(differences(imported(withoutComments(flat.text)).parameters, trigger), "");

        for (const char* assignment : {"caDCACuts[2]=0.3", "ptCuts[4]=0.7", "maxZ[1]=25", "maxDYsize=17"})
            applyAssignment(trigger, assignment);
        const CmsswExport geometry = exportCmssw(trigger, cms(), CmsswStyle::Geometry);
        QCOMPARE(listed(geometry.unmatched), "");
        QCOMPARE(differences(imported(withoutComments(geometry.text)).parameters, trigger), "");
    }

    void exportListsWhatCmsswLacks() {
        const Parameters parameters = cmsSettings({"duplicateChi2=9", "maxDYsize=17", "minZ[6]=30"}).parameters;
        const QString flat = listed(exportCmssw(parameters, cms(), CmsswStyle::Flat).unmatched);
        const QString geometry = listed(exportCmssw(parameters, cms(), CmsswStyle::Geometry).unmatched);
        for (const char* key : {"duplicateChi2", "chi2Coeff", "minZ"})
            QVERIFY2(flat.contains(key) && geometry.contains(key), key);
        QVERIFY(flat.contains("maxDYsize") && !geometry.contains("maxDYsize"));
    }

    void anEditedValueWinsOverTheComments() {
        const Parameters parameters = cmsSettings({"CAThetaCutBarrel=0.00125"}).parameters;
        QString text = QString::fromStdString(exportCmssw(parameters, cms(), CmsswStyle::Geometry).text);
        text.replace("vdouble(0.00125, 0.00125,", "vdouble(0.00125, 0.004,");
        QCOMPARE(differences(imported(text.toStdString()).parameters,
                             cmsSettings({"CAThetaCutBarrel=0.00125", "caThetaCuts[1]=0.004"}).parameters),
                 "");
    }

    void pythonRunsTheExport() {
        for (const CmsswRelease release : cmsswReleases) {
            QProcess python;
            python.start("python3", {"-c", standInCheck});
            python.write(exportCmssw(loadPreset("cms-quadruplets", cms()), cms(), release).text.c_str());
            python.closeWriteChannel();
            QVERIFY(python.waitForFinished(-1));
            QCOMPARE(python.readAllStandardError(), "");
            QCOMPARE(python.readAllStandardOutput(), release < CmsswRelease::From13p2       ? "0 [0.07]\n"
                                                     : styleOf(release) == CmsswStyle::Flat ? "19 [0.07]\n"
                                                                                            : "13 [0.07]\n");
        }
    }

    void foldsTheExpressionsOfRealFiles() {
        const CmsswImport result = imported(realisticFile);
        const Parameters& p = result.parameters;
        QCOMPARE(p.cells.maxNumberOfDoublets, 32768);
        QCOMPARE(p.links.hardCurvCut, 0.025);
        QCOMPARE(p.links.ptmin, 0.8);
        QCOMPARE(p.quality.chi2Scale, 6);
        QCOMPARE(p.quality.triplet.minPt, 0.6);
        QCOMPARE(p.links.dcaCutInnerTriplet, 0.1);
        QCOMPARE(p.links.dcaCutOuterTriplet, 0.2);
        QCOMPARE(p.links.thetaCutBarrel, 0.004);
        QCOMPARE(p.links.thetaCutForward, 0.006);
        QCOMPARE(std::vector(p.cells.phiCuts.begin(), p.cells.phiCuts.begin() + 5),
                 (std::vector<double>{100, 200, 300, 513, 626}));
        QCOMPARE(result.unmatched.size(), 1);
        QVERIFY(listed(result.unmatched).startsWith("line 21: pairGraph lacks pairs"));
    }

    void followsClonesAndChoosesAModule() {
        const std::string text = "from a.b_cfi import caHitNtupletAlpakaPhase1 as _base\r\n"
                                 "first = _base.clone(ptmin = 0.7, trackQualityCuts = dict(chi2Scale = 5))\r\n"
                                 "second = first.clone(trackQualityCuts = {'tripletMaxTip': 0.1})\r\n";
        QCOMPARE(listed(imported(text).modules), "first");
        QVERIFY(listed(imported(text).unmatched).contains("'second' is not read"));
        const Parameters second = imported(text, "second").parameters;
        QVERIFY(second.links.ptmin == 0.7 && second.quality.chi2Scale == 5 && second.quality.triplet.maxTip == 0.1);
        QVERIFY_THROWS_EXCEPTION(Error, imported(text, "third"));
    }

    void importListsWhatItCannotApply() {
        const CmsswImport result = imported("cuts = [522] * 18\nfor n in more():\n    cuts.append(n)\n" +
                                            producer("ptmin = cms.double(float(open('ptmin.txt').read())),\n"
                                                     "avgCellsPerHit = cms.double(25), minHitsPerNtuplet = 3,\n"
                                                     "maxNumberOfDoublets = cms.string('2*x'), cellZ0Cut = 99,\n"
                                                     "geometry = cms.PSet(startingPairs = cms.vuint32(0, 19),\n"
                                                     "phiCuts = cms.vint32(cuts), maxDZ = [1] * 19)") +
                                            "run3.toModify(tracks, hardCurvCut = 0.5)\n");
        const QString unmatched = listed(result.unmatched);
        for (const char* expected :
             {"line 5: ptmin is not read", "line 6: avgCellsPerHit has no counterpart", "'2*x' is not a plain number",
              "limited to 50 cm", "names pair 19", "differs from the detector's starting pairs",
              "line 3 changes 'cuts'", "line 10: 'run3.toModify(tracks"})
            QVERIFY2(unmatched.contains(expected), qPrintable(expected + (" in\n" + unmatched)));
        QVERIFY(result.parameters.cells.doWindowCuts && result.parameters.cells.maxDZ == std::vector<double>(19, 1));
        QCOMPARE(result.parameters.links.ptmin, 0.9);
        QCOMPARE(result.parameters.links.hardCurvCut, cmsSettings().parameters.links.hardCurvCut);
    }

    void noChangeIsDroppedSilently() {
        const std::string start = "p = 0.5\n" + producer("");
        const std::pair<std::string, const char*> cases[] = {
            {"for m in [tracks]:\n  m.ptmin = 0.7", "line 4: 'for m in[tracks]:' is not applied"},
            {"for m in [tracks]:\n  era.toModify(m, ptmin = 0.7)", "line 4: 'for m in[tracks]:' is not applied"},
            {"q, p = 1, 0.7\ntracks.ptmin = p", "line 4 changes 'p'"},
            {"(p, q) = 0.7, 1\ntracks.ptmin = p", "line 4 changes 'p'"},
            {"q = p = 0.7\ntracks.ptmin = p", "line 4 changes 'p'"},
            {"q = tracks.ptmin = 0.7", "line 4: 'q=tracks.ptmin=0.7' is not applied"},
            {"tracks.ptmin *= 2", "line 4: ptmin is not read: its earlier value is not in this file"},
            {"tracks.ptmin = len([1, 2][:float('nan')])", "line 4: ptmin is not read: 'nan' is not a number"}};
        for (const auto& [text, remark] : cases) {
            const CmsswImport result = imported(start + text);
            VERIFY_CONTAINS(joined(result.unmatched), remark);
            QCOMPARE(result.parameters.links.ptmin, 0.9);
        }
    }

    void refusesBadFilesByLineAndCause() {
        std::string doubling = "a = [0] * 1000\n";
        for (int k = 0; k < 30; ++k)
            doubling += "a = [a, a]\n";
        const std::vector<std::pair<std::string, const char*>> cases{
            {"", "defines no CAHitNtuplet producer"},
            {"\nx = (1,\n", "line 2: this bracket is never closed"},
            {"x = 'text\n", "line 1: this string is never closed"},
            {"x = [1)", "closes no bracket"},
            {"x = " + std::string(1000, '['), "nested more than"},
            {"for a in range(9999):\n for b in range(9999):\n  c = 1\n", "expressions make more than"},
            {doubling, "expressions make more than"},
            {producer("ptmin = cms.double(-1)"), "line 2: ptmin = -1 is out of range"},
            {producer("phiCuts = cms.vint32(1, 2)"), "needs 19 numbers"},
            {producer("geometry = cms.PSet(pairGraph = [0, 16, 16, 17])"), "another detector"},
            {"# tracklens: z0Cot = 3\n" + producer(""), "line 1: unknown parameter"}};
        for (const auto& [text, cause] : cases)
            VERIFY_CONTAINS(errorOf([&] { imported(text); }), cause);
    }

    void survivesDamagedFiles() {
        const std::string whole = "a = [n * 2 for n, m in zip(range(3), [1, 2, 3][::1]) if m > 1]\na[0] += 1\n" +
                                  exportCmssw(cmsSettings().parameters, cms(), CmsswStyle::Geometry).text;
        const std::vector<std::string> pieces{"*",    ",",  ":",  ".", "=", " for ", " if ",
                                              " in ", "[]", "()", "-", "a", ""};
        std::mt19937 random(2);
        int read = 0;
        for (int k = 0; k < 1000; ++k) {
            std::string text = whole;
            text.replace(random() % (k % 2 ? 75 : text.size()), random() % 3, pieces[random() % pieces.size()]);
            std::optional<Parameters> parameters;
            try {
                parameters = imported(text).parameters;
            } catch (const Error& error) {
                QVERIFY2(QString(error.what()).startsWith("test_cfi.py"), error.what());
                continue;
            }
            validate(*parameters, cms());
            ++read;
        }
        QVERIFY(read > 0);
    }
};

const char* const standInCheck = R"(
import sys, types
class Cms(types.ModuleType):
    def __getattr__(self, kind):
        def make(*values, **entries):
            due = {"bool": bool, "int32": int, "uint32": int, "double": (int, float), "string": str}
            assert all(isinstance(value, due.get(kind.lstrip("v"), str)) for value in values), (kind, values)
            return entries or list(values)
        return make
sys.modules["FWCore"] = sys.modules["FWCore.ParameterSet"] = sys.modules["FWCore.ParameterSet.Config"] = Cms("cms")
Cms.ParameterSet = Cms.Config = sys.modules["FWCore"]
exec(sys.stdin.buffer.read())
print(len(pixelTracksSoA.get("geometry", pixelTracksSoA).get("phiCuts", [])), pixelVerticesSoA["eps"])
)";

const char* const realisticFile = R"(
"""A docstring with a ( and a ' in it."""
import FWCore.ParameterSet.Config as cms
layers = [(0, True, 0.15, 0.002)] + [(n, n < 4, 0.25, 0.002 if n < 4 else 3e-3) for n in range(1, 10)]
pairs = [[0, 1, 100], [0, 4, 200], [0, 7, 300], [1, 2, 400]]  # inner, outer, phi
pairs[3] = [1, 2, 2**9 - -1]
cuts = []
for i, pair in enumerate(pairs):
    if not any([pair[1] == layer for layer in (4, 7)]):
        cuts.append(pair[-1])
    else:
        cuts.extend([100 * (i + 1)])
process.tracks = cms.EDProducer( "CAHitNtupletAlpakaPhase1@alpaka",
    maxNumberOfDoublets = cms.string(str(32*1024)),
    hardCurvCut = cms.double(1./(0.5 * 80)),
    alpaka = cms.untracked.PSet(backend = cms.untracked.string('')),
    trackQualityCuts = cms.PSet(chi2Scale = cms.double(7), tripletMinPt = cms.double(.6)),
    geometry = cms.PSet(
        caDCACuts = cms.vdouble([0.1] + 9 * [0.2]),
        caThetaCuts = cms.vdouble(2 * layer[3] for layer in layers),
        pairGraph = cms.vuint32([n for pair in pairs for n in pair[:2]]),
        phiCuts = cms.vint32(*[phi for phi in cuts if phi > 0]),
    ),
)
process.tracks.ptmin = 0.8; process.tracks.trackQualityCuts.chi2Scale = \
    cms.double(6)
)";

QTEST_GUILESS_MAIN(CmsswTest)
#include "CmsswTest.moc"
