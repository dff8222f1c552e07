#include "engine/io/DetectorFile.h"
#include "engine/io/PresetFile.h"
#include "engine/io/cmssw/CmsswFile.h"
#include "engine/io/text/Strings.h"
#include "engine/tuning/VariedCut.h"
#include "tests/support/EngineFixture.h"
#include "tests/support/RunProgram.h"
#include "tests/support/ScratchFolder.h"

#include <QProcess>
#include <QRegularExpression>

#include <random>

using namespace tracklens;
using namespace tracklens::test;

namespace {

constexpr CmsswRelease latest = cmsswReleases.back();

const Detector& phase2() {
    return *loadDetector("cms-phase2");
}

Parameters trigger(const std::vector<std::string>& assignments = {}) {
    return withAssignments(loadPreset("cms-phase2-trigger", phase2()), assignments);
}

Index pairNamed(const std::string& name) {
    return test::pairNamed(phase2(), name);
}

CmsswImport imported(const std::string& type, const std::string& entries, const Detector& detector = phase2()) {
    return importCmssw(concat("t = cms.EDProducer('CAHitNtuplet", type, "', ", entries, ")"), "test.py", detector);
}

/// A table of pairs in an order of its own, as menus have it. Two layers are listed twice, and one pair is foreign.
const char* const menu =
    "pairs = [\n"
    "  [2, 28, False, 0, 1100, 11, 19, 24, 51],\n"
    "  [4, 5, True, 0, 310, 0, 12.5, 0, 10000],\n"
    "  [0, 6, True, 1, 522, 11, 10000, 0, 10000],\n"
    "  [2, 28, False, 0, 900, -9, 9, -10000, 10000],\n"
    "  [2, 3, True, 1, 333, -10000, 17, -10000, 10000],\n"
    "]\n"
    "hltTracks = cms.EDProducer('CAHitNtupletAlpakaPhase2OT@alpaka',\n"
    "  trackerRecHitsSoA = cms.InputTag('outer'), doTripletCleaner = cms.bool(True),\n"
    "  trackQualityCuts = cms.PSet(maxChi2TripletsOrQuadruplets = 2, maxChi2Quintuplets = 2, minPt = 1.1),\n"
    "  geometry = cms.PSet(\n"
    "    pairGraph = cms.vuint32(sum([p[:2] for p in pairs], [])),\n"
    "    startingPairs = cms.vuint32([i for i, p in enumerate(pairs) if p[2]]),\n"
    "    skipsLayers = [p[3] for p in pairs], phiCuts = [p[4] for p in pairs],\n"
    "    minInner = [p[5] for p in pairs], maxInner = [p[6] for p in pairs],\n"
    "    minOuter = [p[7] for p in pairs], maxOuter = [p[8] for p in pairs],\n"
    "    maxDCurv = [99] * 31, fishboneCuts = [0.99995] * 30 + [1]))\n";

} // namespace

class CmsswProducerTest : public QObject {
    Q_OBJECT

private slots:
    void everyPresetComesBackFromEveryRelease() {
        for (const Detector* detector : {&cms(), &phase2()}) {
            for (const std::string& preset : bundledPresetNames(*detector)) {
                const Parameters parameters = loadPreset(preset, *detector);
                for (const CmsswRelease release : cmsswReleases) {
                    const CmsswExport out = exportCmssw(parameters, *detector, release);
                    const CmsswImport back = importCmssw(out.text, "test.py", *detector);
                    QCOMPARE(preset.c_str() + differences(back.parameters, parameters), preset.c_str());
                    QVERIFY(back.unmatched.empty() || (detector == &phase2() && release < CmsswRelease::From15p1));
                    QCOMPARE(joined(out.unmatched).find("will not apply the learned") != std::string::npos,
                             parameters.selector.use);
                    for (const std::string& line : out.unmatched)
                        QVERIFY2(line.size() < 300, line.c_str());
                }
            }
        }
    }

    void anyCutsComeBackFromEveryProducer() {
        std::mt19937 random(1);
        std::uniform_real_distribution<double> uniform;
        for (int trial = 0; trial < 12; ++trial) {
            const bool ions = trial % 3 == 0;
            const Detector& detector = ions ? cms() : phase2();
            Parameters parameters = ions ? defaultParameters(detector) : trigger();
            for (const ParameterSpec& spec : parameterTable()) {
                for (Index element = 0; element < spec.get(parameters).size() && spec.key != "useSelector"; ++element) {
                    const VariedCut cut{&spec, {element}, spec.range};
                    if (uniform(random) < (trial % 2 ? 0.05 : 0.6))
                        parameters =
                            withValues(parameters, {&cut, 1}, std::vector{cut.valueAt(1.2 * uniform(random) - 0.1)});
                }
            }
            for (const CmsswRelease release : std::span(cmsswReleases).subspan(2)) {
                const auto producer = ions ? std::optional(CmsswProducer::HeavyIon) : std::nullopt;
                const std::string text = exportCmssw(parameters, detector, release, producer).text;
                QCOMPARE(differences(importCmssw(text, "test.py", detector).parameters, parameters), "");
            }
        }
    }

    void theProducersAloneHoldTheNewRules() {
        const Index disks = pairNamed("TFPX1+ → TFPX2+");
        const Parameters tuned = trigger({concat("maxInnerR[", disks, "]=12"), concat("minOuter[", disks, "]=4"),
                                          "minZ[0]=-15", "maxDZ[1]=9", "pairBuilt[3]=false", "pairStarts[4]=true",
                                          "skipsLayers[2]=true", "floorDCurv[5]=0.002", "quintupletMaxChi2=2.5",
                                          "onlySameLayersFishbone=false", "fishboneCuts[1]=0.99995"});
        for (const Parameters& parameters : {trigger(), tuned}) {
            const CmsswExport out = exportCmssw(parameters, phase2(), latest);
            VERIFY_CONTAINS(out.text, "'CAHitNtupletAlpakaPhase2OT@alpaka'");
            VERIFY_CONTAINS(out.text, "'PixelVertexProducerAlpakaPhase2@alpaka'");
            Parameters back = importCmssw(withoutComments(out.text), "test.py", phase2()).parameters;
            QCOMPARE(joined(out.unmatched).find("no counterpart") == std::string::npos,
                     back.vertex == parameters.vertex);
            back.vertex = parameters.vertex;
            // The commonest value of a list moves into the general cut.
            for (Index layer = 0; layer < back.links.fishboneCuts.size(); ++layer) {
                const auto cut = [&](const LinkParameters& p) {
                    return p.fishboneCuts[layer] > 0 ? p.fishboneCuts[layer] : p.fishboneCut;
                };
                QCOMPARE(cut(back.links), cut(parameters.links));
            }
            back.links.fishboneCut = parameters.links.fishboneCut;
            back.links.fishboneCuts = parameters.links.fishboneCuts;
            QCOMPARE(differences(back, parameters), "");
        }
    }

    void thePixelVariantGetsItsOwnProducer() {
        const std::string text = exportCmssw(loadPreset("cms-phase2-pixels", phase2()), phase2(), latest).text;
        VERIFY_CONTAINS(text, "'CAHitNtupletAlpakaPhase2@alpaka'");
        const auto length = [&](const QString& name) {
            const QRegularExpression list(name + " = cms\\.\\w+\\(([^)]*)");
            return list.match(QString::fromStdString(text)).captured(1).split(',').size();
        };
        QCOMPARE(length("pairGraph"), 2 * 57);
        QCOMPARE(length("startingPairs"), 23);
        QCOMPARE(length("maxDZ"), 57);
        QCOMPARE(length("maxDCurv"), 28);
        VERIFY_CONTAINS(joined(exportCmssw(trigger(), phase2(), CmsswRelease::From15p1).unmatched),
                        "the pairs with the outer tracker are left out");
        VERIFY_CONTAINS(joined(exportCmssw(trigger(), phase2(), CmsswRelease::From16p0).unmatched),
                        "doDCurvCut = true has no counterpart");
    }

    void readsAMenuWithPairsOfItsOwn() {
        const ScratchFolder folder;
        const CmsswImport result = loadCmssw(folder.write("menu.py", menu));
        QCOMPARE(result.detector->name, "cms-phase2");
        const CellParameters& cells = result.parameters.cells;
        const Index middle = pairNamed("TBPX3 → TBPS1");
        const Index forward = pairNamed("TBPX3 → TBPS1 (2)");
        const Index disks = pairNamed("TFPX1+ → TFPX2+");
        const Index barrel = pairNamed("TBPX3 → TBPX4");
        QCOMPARE(std::ranges::count(cells.pairBuilt, 1), 4);
        QCOMPARE(std::tuple(cells.phiCuts[middle], cells.minZ[middle], cells.maxOuter[middle]),
                 std::tuple(900, -9, 1000));
        QCOMPARE(std::tuple(cells.phiCuts[forward], cells.minZ[forward], cells.maxOuter[forward]),
                 std::tuple(1100, 11, 51));
        QCOMPARE(std::tuple(cells.maxInnerR[disks], cells.maxZ[disks], cells.minOuter[disks]),
                 std::tuple(12.5, 500, -1000));
        QCOMPARE(std::tuple(cells.minZ[barrel], cells.maxZ[barrel], cells.maxInnerR[barrel]),
                 std::tuple(-500, 17, 500));
        const NtupletParameters& search = result.parameters.ntuplets;
        QVERIFY(search.pairStarts[barrel] == 1 && search.skipsLayers[barrel] == 1 && !search.doDCurvCut);
        QCOMPARE(result.parameters.links.fishboneCut, 0.99995);
        QCOMPARE(result.parameters.links.fishboneCuts[30], 1);
        const QualityParameters& quality = result.parameters.quality;
        QCOMPARE(std::tuple(quality.quadruplet.maxChi2, quality.quintupletMaxChi2, quality.sextupletMaxChi2),
                 std::tuple(2, 0, 5));
        QCOMPARE(quality.quadruplet.minPt, 1.1);
        QCOMPARE(result.unmatched.size(), 3);
        VERIFY_CONTAINS(result.unmatched[0], "cms-phase2 lacks, so they get no cells: TBPX1 → TFPX3+.");
        VERIFY_CONTAINS(result.unmatched[1], "pairBuilt turns them off: TBPX1 → TBPX2, ");
    }

    void listsWithoutAGraphGoByTheCompiledOne() {
        const CmsswImport flat = imported("CUDAPhase2", "phiCuts = cms.vint32(range(100, 155))");
        const std::vector<double>& cuts = flat.parameters.cells.phiCuts;
        const std::pair<const char*, int> places[] = {{"TBPX1 → TFPX1-", 2},   {"TFPX7- → TFPX8-", 22},
                                                      {"TBPX2 → TBPX4", 28},   {"TFPX8+ → TEPX1+", 33},
                                                      {"TFPX1+ → TFPX3+", 41}, {"TFPX7- → TEPX1-", 54}};
        for (const auto& [name, place] : places)
            QCOMPARE(cuts[pairNamed(name)], 100 + place);
        QCOMPARE(std::ranges::count(flat.parameters.cells.pairBuilt, 1), 51);
        VERIFY_CONTAINS(joined(flat.unmatched), "TBPX1 → TFPX3+, TBPX1 → TFPX3-, TBPX2 → TFPX3+, TBPX2 → TFPX3-");
        const CmsswImport fewer = imported("CUDAPhase2", "includeJumpingForwardDoublets = False");
        QCOMPARE(std::ranges::count(fewer.parameters.cells.pairBuilt, 1), 37);

        const CmsswImport extended = imported("AlpakaPhase2OT@alpaka", "geometry = dict(phiCuts = range(100, 173))");
        QCOMPARE(extended.parameters.cells.phiCuts[pairNamed("TBPX1 → TBPX3")], 101);
        QCOMPARE(extended.parameters.cells.phiCuts[pairNamed("TBPX3 → TBPS1 (3)")], 158);
        QCOMPARE(extended.parameters.cells.phiCuts[pairNamed("TBPS2 → TBPS3")], 172);
    }

    void refusesAProducerOfAnotherDetector() {
        VERIFY_CONTAINS(errorOf([] { importCmssw(menu, "menu.py", cms()); }),
                        "is a Phase-2 producer, so its lists are for the detector cms-phase2");
        VERIFY_CONTAINS(errorOf([] { imported("AlpakaPhase1@alpaka", "phiCuts = [522] * 19"); }), "cms-phase1");
        VERIFY_CONTAINS(errorOf([] { imported("AlpakaPhase2OTStubs@alpaka", ""); }), "stubs");
        VERIFY_CONTAINS(errorOf([] { exportCmssw(trigger(), phase2(), latest, CmsswProducer::HeavyIon); }),
                        "is not for the detector");
        VERIFY_CONTAINS(
            errorOf([] { exportCmssw(trigger(), phase2(), CmsswRelease::From15p0, CmsswProducer::Phase2OT); }), "16_0");
    }

    void theChangesReachOnlyTheirOwnKindOfProducer() {
        const Parameters pixels = loadPreset("cms-phase2-pixels", phase2());
        const std::string text =
            exportCmsswChanges(pixels, withAssignments(pixels, {"doDCurvCut=false"}), phase2(), latest).text;
        QProcess python;
        python.start("python3", {"-"});
        python.write(
            ("import sys, types\n"
             "class Module:\n"
             "    def __init__(self, kind): self.type_ = lambda: kind; self.geometry = types.SimpleNamespace()\n"
             "cms = types.SimpleNamespace(EDProducer = Module, vdouble = lambda *values: values)\n"
             "cms.ParameterSet = cms.Config = cms\n"
             "for name in ('', '.ParameterSet', '.ParameterSet.Config'): sys.modules['FWCore' + name] = cms\n" +
             text +
             "kinds = {k: Module('CAHitNtupletAlpaka' + k + '@alpaka') for k in ('Phase2', 'Phase2OT')}\n"
             "customise(types.SimpleNamespace(producers_ = lambda: kinds))\n"
             "print(set(kinds['Phase2'].geometry.maxDCurv), vars(kinds['Phase2OT'].geometry))\n")
                .c_str());
        python.closeWriteChannel();
        QVERIFY(python.waitForFinished(-1));
        QCOMPARE(python.readAllStandardError(), "");
        QCOMPARE(python.readAllStandardOutput(), "{99} {}\n");
    }

    void theCommandsChooseTheDetector() {
        const ScratchFolder folder;
        QCOMPARE(runCli({"export-cmssw", "--preset", "cms-phase2-pixels", "--out", folder.path("a.py")}).status, 0);
        VERIFY_CONTAINS(folder.read("a.py"), "for CMSSW 20_1");
        const Outcome back = runCli({"import-cmssw", folder.path("a.py"), "--out", folder.path("a.toml")});
        VERIFY_CONTAINS(back.errors, "for cms-phase2");
        QCOMPARE(differences(loadPreset(folder.path("a.toml"), phase2()), loadPreset("cms-phase2-pixels", phase2())),
                 "");
        VERIFY_CONTAINS(runCli({"export-cmssw", "--preset", "cms-run3-trigger", "--producer", "heavy-ion"}).out,
                        "'CAHitNtupletAlpakaHIonPhase1@alpaka'");
    }
};

QTEST_GUILESS_MAIN(CmsswProducerTest)
#include "CmsswProducerTest.moc"
