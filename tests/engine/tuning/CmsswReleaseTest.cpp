#include "engine/analysis/PreparedTruth.h"
#include "engine/io/cmssw/CmsswFile.h"
#include "engine/io/text/Strings.h"
#include "tests/support/EngineFixture.h"
#include "tests/support/ScratchFolder.h"

#include <QRegularExpression>

#include <map>

using namespace tracklens;
using namespace tracklens::test;

namespace {

/// Parameters of one type, and the first and the last series that declare them: 1501 is 15_1.
struct Declared {
    const char* table;
    const char* type;
    const char* names;
    int first = 0;
    int last = 9999;
};

/// What CMSSW's producers declare, less their sources and sizes, which an export leaves alone.
const Declared declared[] = {
    {"tracks", "bool", "useRiemannFit fitNas4 earlyFishbone lateFishbone fillStatistics doSharedHitCut"},
    {"tracks", "bool", "dupPassThrough useSimpleTripletCleaner"},
    {"tracks", "uint32", "minHitsPerNtuplet minHitsForSharingCut"},
    {"tracks", "double", "ptmin hardCurvCut"},
    {"tracks", "bool", "includeJumpingForwardDoublets idealConditions doClusterCut doZ0Cut doPtCut", 0, 1500},
    {"tracks", "double", "CAThetaCutBarrel CAThetaCutForward dcaCutInnerTriplet dcaCutOuterTriplet", 0, 1500},
    {"tracks", "uint32", "maxNumberOfDoublets", 0, 1500},
    {"tracks", "double", "z0Cut ptCut", 1302, 1303},
    {"tracks", "vint32", "phiCuts", 1302, 1500},
    {"tracks", "double", "cellZ0Cut", 1400},
    {"tracks", "double", "cellPtCut", 1400, 1501},
    {"tracks", "int32", "minYsizeB1 minYsizeB2", 1500},
    {"tracks", "string", "maxNumberOfDoublets", 1501},
    {"tracks", "int32", "maxDYsize12 maxDYsize maxDYPred", 1501},
    {"tracks", "double", "dzdrFact", 1501},
    {"trackQualityCuts", "vdouble", "chi2Coeff"},
    {"trackQualityCuts", "double", "chi2MaxPt chi2Scale tripletMinPt tripletMaxTip tripletMaxZip"},
    {"trackQualityCuts", "double", "quadrupletMinPt quadrupletMaxTip quadrupletMaxZip"},
    {"geometry", "vuint32", "pairGraph startingPairs", 1501},
    {"geometry", "vint32", "phiCuts", 1501},
    {"geometry", "vdouble", "caDCACuts caThetaCuts", 1501},
    {"geometry", "vdouble", "minZ maxZ maxR", 1501, 1501},
    {"geometry", "vdouble", "minInner maxInner maxDR minOuter maxOuter minDZ maxDZ ptCuts", 1600},
    {"geometry", "vuint32", "skipsLayers", 2001},
    {"geometry", "vdouble", "fishboneCuts", 2001},
    {"vertices", "bool", "oneKernel useDensity useDBSCAN useIterative"},
    {"vertices", "bool", "doSplitting", 1302},
    {"vertices", "int32", "minT"},
    {"vertices", "double", "eps errmax chi2max PtMin PtMax"},
    {"vertices", "InputTag", "pixelTrackSrc"}};

CmsswExport exported(const std::string& release, const std::vector<std::string>& assignments = {}) {
    return exportCmssw(cmsSettings(assignments).parameters, cms(), findCmsswRelease(release));
}

/// The arguments of each "TABLE.NAME TYPE" of a fragment.
std::map<QString, QStringList> parametersOf(const std::string& fragment) {
    const QRegularExpression assignment("^( *)(\\w+) = cms\\.(\\w+)\\(([^)]*)");
    std::map<QString, QStringList> found;
    QString module;
    QString table;
    for (const QString& line : QString::fromStdString(fragment).split('\n')) {
        const QRegularExpressionMatch match = assignment.match(line);
        if (match.captured(3) == "EDProducer")
            module = line.contains("CAHitNtuplet") ? "tracks" : "vertices";
        else if (match.captured(3) == "PSet")
            table = match.captured(2);
        else if (match.hasMatch())
            found[(match.capturedLength(1) > 4 ? table : module) + "." + match.captured(2) + " " + match.captured(3)] =
                match.captured(4).split(", ");
    }
    return found;
}

CmsswImport importedCase(const std::string& name) {
    return loadCmssw(sourcePath("tests/fixtures/cases/cmssw") / name, cms());
}

CmsswImport imported(const std::string& entries, const std::string& type = "CAHitNtupletAlpakaPhase1@alpaka") {
    return importCmssw(concat("tracks = cms.EDProducer('", type, "', ", entries, ")"), "test.py", cms());
}

/// Those of the assignments that do not hold already.
QString unmet(const Parameters& parameters, const std::vector<std::string>& assignments) {
    std::vector<std::string> failed;
    for (const std::string& assignment : assignments) {
        Parameters changed = parameters;
        applyAssignment(changed, assignment);
        if (changed != parameters)
            failed.push_back(assignment);
    }
    return QString::fromStdString(joined(failed));
}

} // namespace

class CmsswReleaseTest : public QObject {
    Q_OBJECT

private slots:
    void eachExportHasWhatItsReleaseDeclares() {
        for (const int series : {1204, 1206, 1300, 1301, 1302, 1303, 1400, 1402, 1500, 1501, 1600, 1700, 2001}) {
            QStringList expected;
            for (const Declared& row : declared) {
                for (const QString& name : QString(row.names).split(' ')) {
                    if (series >= row.first && series <= row.last)
                        expected << QString("%1.%2 %3").arg(row.table, name, row.type);
                }
            }
            expected.sort();
            const CmsswExport result = exported(concat(series / 100, "_", series % 100), {"fishboneCut=0.99995"});
            QStringList written;
            for (const auto& entry : parametersOf(result.text))
                written << entry.first;
            QCOMPARE(written, expected);
            const char* suffix = series < 1300 ? "CUDA'" : series < 1400 ? "CUDAPhase1'" : "AlpakaPhase1@alpaka'";
            VERIFY_CONTAINS(result.text, concat("'CAHitNtuplet", suffix));
            VERIFY_CONTAINS(result.text, concat("'PixelVertexProducer", suffix));
        }
    }

    void listsAreAsLongAsThePairGraph() {
        const std::pair<const char*, int> modes[] = {
            {"minHitsPerNtuplet=4", 13}, {"includeJumpingForwardDoublets=false", 15}, {"minHitsPerNtuplet=3", 19}};
        for (const auto& [mode, pairs] : modes) {
            for (const char* release : {"15_1", "16", "latest"}) {
                for (const auto& [name, values] : parametersOf(exported(release, {mode}).text)) {
                    if (name.startsWith("geometry.") && !name.contains("startingPairs"))
                        QCOMPARE(values.size(), name.contains(".ca") ? 10 : name.contains("Graph") ? 2 * pairs : pairs);
                }
            }
            QCOMPARE(parametersOf(exported("latest", {mode}).text)["geometry.skipsLayers vuint32"].size(), pairs);
        }
    }

    void releasesAreNamedAsUsersWriteThem() {
        const std::pair<const char*, const char*> cases[] = {{"12", "12_4 to 12_6"},
                                                             {"13_3_1", "13_2 to 13_3"},
                                                             {"14", "14_0 to 14_2"},
                                                             {"14_X", "14_0 to 14_2"},
                                                             {"cmssw-14.1.7", "14_0 to 14_2"},
                                                             {"15", "15_0"},
                                                             {"151X", "15_1"},
                                                             {"CMSSW_15_0_4", "15_0"},
                                                             {"CMSSW_15_0_4_patch1", "15_0"},
                                                             {"15.1", "15_1"},
                                                             {"CMSSW_15_1_X_2025-07-02-2300", "15_1"},
                                                             {"16", "16_0 to 17_0"},
                                                             {"CMSSW 16_1_X", "16_0 to 17_0"},
                                                             {"Latest", "20_1"}};
        for (const auto& [name, series] : cases)
            VERIFY_CONTAINS(exported(name).text, concat("for CMSSW ", series, " ("));
        for (const char* name : {"", "1", "11", "12_0", "15_10", "150", "99", "CMSSW", "newest"})
            VERIFY_CONTAINS(errorOf([&] { findCmsswRelease(name); }), "14_0 to 14_2, 15_0, 15_1, 16_0 to 17_0, 20_1");
        const Parameters parameters = cmsSettings().parameters;
        QCOMPARE(exportCmssw(parameters, cms(), CmsswStyle::Flat).text, exported("15_0").text);
        QCOMPARE(exportCmssw(parameters, cms(), CmsswStyle::Geometry).text, exported("16_0").text);
    }

    void whatAReleaseLacksIsListed() {
        // An assignment, a release that lacks it, and one that has it.
        const std::array<const char*, 3> cases[] = {{"z0Cut=9", "13_0", "13_2"},
                                                    {"phiCuts=600", "12", "14"},
                                                    {"vertex.doSplitting=false", "13", "14"},
                                                    {"minYsizeB1=1", "14", "15_0"},
                                                    {"ptCuts=0.7", "15_1", "16"},
                                                    {"minZ=-25", "16", "15_1"},
                                                    {"fishboneCut=0.99995", "16", "latest"},
                                                    {"idealConditions=true", "15_1", "15_0"}};
        for (const auto& [assignment, lacks, has] : cases) {
            const std::string key = QString(assignment).section('=', 0, 0).toStdString() + " = ";
            VERIFY_CONTAINS(joined(exported(lacks, {assignment}).unmatched), key);
            QVERIFY2(joined(exported(has, {assignment}).unmatched).find(key) == std::string::npos, assignment);
        }
        VERIFY_CONTAINS(exported("14", {"minYsizeB1=1"}).text, "this release behaves as with 36");
    }

    void cutsThatAreOffStayOffWithoutTheComments() {
        const std::vector<std::string> off{"doZ0Cut=false", "doPtCut=false", "doClusterCut=false"};
        for (const CmsswRelease release : cmsswReleases) {
            const std::string text = withoutComments(exportCmssw(cmsSettings(off).parameters, cms(), release).text);
            QCOMPARE(unmet(importCmssw(text, "test.py", cms()).parameters, off), "");
        }
        auto written = parametersOf(exported("15_1", off).text);
        for (const char* name : {"cellZ0Cut double", "cellPtCut double", "minYsizeB1 int32", "minYsizeB2 int32",
                                 "maxDYsize12 int32", "maxDYsize int32", "maxDYPred int32"})
            QCOMPARE(written[QString("tracks.") + name].join(""), "0");
    }

    void aCutAtZeroIsNotWrittenAsOff() {
        const CmsswExport result = exported("16", {"z0Cut=0", "maxDYsize12=0", "maxDYsize=0", "maxDYPred=0"});
        auto written = parametersOf(result.text);
        QVERIFY(written["tracks.cellZ0Cut double"].join("").toDouble() > 0);
        QCOMPARE(written["tracks.maxDYPred int32"].join(""), "1");
        VERIFY_CONTAINS(joined(result.unmatched), "three zeros turn these cuts off");
    }

    void cutsThatAreOffKeepTheTracks() {
        const std::pair<const char*, const char*> cases[] = {{"cuts_off.py", "doClusterCut=false"},
                                                             {"cuts_off_negative.py", "doClusterCut=false"},
                                                             {"z0_off.py", "doZ0Cut=false"}};
        Pipeline pipeline({.backend = BackendChoice::Cpu});
        for (const auto& [file, off] : cases) {
            Settings settings = cmsSettings();
            settings.parameters = importedCase(file).parameters;
            QCOMPARE(unmet(settings.parameters, {off}), "");
            const Result result = pipeline.run(pileUpSample(), settings);
            const double efficiency = PreparedTruth(pileUpSample(), {}).score(result).efficiency().value();
            QVERIFY2(std::abs(efficiency - 0.92) < 0.01, concat(file, ": ", efficiency).c_str());
        }
    }

    void readsEachWayToTurnACutOff() {
        const std::pair<const char*, std::vector<std::string>> cases[] = {
            {"cellZ0Cut = -1, geometry = cms.PSet(maxDR = [8] * 19)", {"doZ0Cut=false", "maxR=8"}},
            {"cellZ0Cut = 0", {"doZ0Cut=false"}},
            {"cellZ0Cut = 0, doZ0Cut = True", {"doZ0Cut=true", "z0Cut=0"}},
            {"maxDYsize12 = 0, maxDYsize = -1, maxDYPred = 0", {"doClusterCut=false"}},
            {"maxDYsize12 = 0, maxDYsize = 0, maxDYPred = 0, minYsizeB1 = 30", {"doClusterCut=false"}},
            {"maxDYsize12 = 0, maxDYsize = -1", {"doClusterCut=true", "maxDYsize12=0", "maxDYsize=0", "maxDYPred=20"}},
            {"minYsizeB1 = -1, minYsizeB2 = -1, maxDYPred = 9999",
             {"doClusterCut=true", "minYsizeB1=0", "maxDYsize=20", "maxDYPred=1023"}},
            {"minYsizeB1 = -1", {"minYsizeB1=0", "minYsizeB2=28"}},
            {"cellPtCut = 0, doPtCut = True", {"doPtCut=false"}},
            {"ptCut = 0", {"doPtCut=false"}},
            {"cellPtCut = -1, geometry = cms.PSet()", {"doPtCut=false"}},
            {"cellPtCut = 0.01", {"doPtCut=true", "ptCut=0.05"}},
            {"geometry = cms.PSet(ptCuts = [0] * 13)", {"doPtCut=false"}},
            {"geometry = cms.PSet(ptCuts = [-1] + [0.6] * 12)", {"doPtCut=true", "ptCut=0.6", "ptCuts[0]=1e-6"}},
            {"geometry = cms.PSet(skipsLayers = [0] * 13 + [1] * 6)",
             {"skipsLayers[12]=false", "skipsLayers[13]=true"}},
            {"geometry = cms.PSet(maxDZ = [100] * 13, maxInner = [70] * 13)", {"doWindowCuts=false"}},
            {"hardCurvCut = 999, trackQualityCuts = cms.PSet(chi2Scale = 1e9, tripletMinPt = -1)",
             {"hardCurvCut=1", "chi2Scale=1e4", "tripletMinPt=0"}}};
        for (const auto& [entries, expected] : cases)
            QCOMPARE(entries + unmet(imported(entries).parameters, expected), entries);
    }

    void saysWhereCmsswDoesOtherwise() {
        const std::pair<const char*, const char*> cases[] = {
            {"maxDYsize = -1", "maxDYsize does not turn its cut off"},
            {"cellZ0Cut = 0, idealConditions = True", "leaves no cell"},
            {"maxDYsize12 = 0, maxDYsize = 0, maxDYPred = 0, minYsizeB2 = 28", "minYsizeB2 is not applied"},
            {"hardCurvCut = 999", "limited to 1 1/cm"},
            {"idealConditions = True, geometry = cms.PSet()", "behaves as with False"},
            {"minHitsPerNtuplet = 3, dzdrFact = 15", "leaves out startingPairs"},
            {"geometry = cms.PSet(startMaxInnerR = [5] * 10)", "startMaxInnerR has no counterpart"},
            {"doTripletCleaner = False", "TrackLens always does this step"},
            {"geometry = cms.PSet(maxDCurv = [0.1] * 10)", "maxDCurv cuts nothing while floorDCurv is open"}};
        for (const auto& [entries, remark] : cases)
            VERIFY_CONTAINS(joined(imported(entries).unmatched), remark);
        QCOMPARE(joined(imported("geometry = cms.PSet(skipsLayers = [0] * 13, maxDCurv = [99] * 10)").unmatched), "");
    }

    void eachProducerHasItsOwnDefaults() {
        const std::vector<std::string> geometry{"minYsizeB1=1",          "minYsizeB2=1", "z0Cut=12.5",
                                                "idealConditions=false", "doZ0Cut=true", "doClusterCut=true"};
        QCOMPARE(unmet(importedCase("geometry_defaults.py").parameters, geometry), "");
        QCOMPARE(unmet(imported("maxNumberOfDoublets = cms.string('99999')").parameters, geometry), "");
        QCOMPARE(unmet(imported("").parameters, {"minYsizeB1=36", "z0Cut=12", "idealConditions=true"}), "");
        QCOMPARE(imported("").producer, "the Phase-1 producer of the flat style");

        const std::string ions = "CAHitNtupletAlpakaHIonPhase1@alpaka";
        const std::vector<std::string> heavyIon{"doPtCut=false",     "z0Cut=10",        "idealConditions=false",
                                                "tripletMaxTip=0.1", "tripletMaxZip=6", "quadrupletMinPt=0"};
        QCOMPARE(unmet(importedCase("hion_defaults.py").parameters, heavyIon), "");
        QCOMPARE(unmet(imported("", ions).parameters, heavyIon), "");
        QCOMPARE(unmet(imported("doPtCut = True", "CAHitNtupletCUDAHIonPhase1").parameters, heavyIon), "");
        QCOMPARE(
            unmet(importCmssw("t = a_cfi.caHitNtupletAlpakaHIonPhase1.clone()", "t.py", cms()).parameters, heavyIon),
            "");
        QCOMPARE(unmet(imported("cellPtCut = 0.5", ions).parameters, {"doPtCut=true", "ptCut=0.5"}), "");
        QCOMPARE(unmet(imported("cellPtCut = 0.7, doPtCut = False", ions).parameters, {"doPtCut=false"}), "");
        QCOMPARE(unmet(imported("geometry = cms.PSet()", ions).parameters, {"doPtCut=true", "tripletMaxZip=6"}), "");

        const CmsswImport phase2 = imported("", "CAHitNtupletAlpakaPhase2@alpaka");
        QCOMPARE(unmet(phase2.parameters, {"z0Cut=7.5", "ptCut=0.85", "minYsizeB2=15", "chi2Scale=5"}), "");
        VERIFY_CONTAINS(joined(phase2.unmatched), "is a Phase-2 producer");
        QCOMPARE(unmet(imported("fit5as4 = True", "CAHitNtupletCUDA").parameters, {"minHitsForSharingCut=5"}), "");
    }

    void looksInsideASwitchProducer() {
        const CmsswImport result = importedCase("switch_producer.py");
        QCOMPARE(joined(result.modules), "tracksSoA@cpu");
        QCOMPARE(unmet(result.parameters, {"ptmin=0.7", "minHitsPerNtuplet=3"}), "");

        const std::string text = "from a.SwitchProducerCUDA import SwitchProducerCUDA\n"
                                 "from a.b_cfi import caHitNtupletCUDA as _ca\n"
                                 "other = _ca.clone(ptmin = 2)\n"
                                 "tracks = SwitchProducerCUDA(cpu = _ca.clone(onGPU = False, ptmin = 0.7))\n"
                                 "tracks.cuda = tracks.cpu.clone(ptmin = 0.8)\n"
                                 "tracks.cpu.hardCurvCut = 0.5\n"
                                 "gpu.toModify(tracks.cpu, ptmin = 1)\n"
                                 "vertices = SwitchProducerCUDA(cuda = cms.EDAlias(a = cms.VPSet()),\n"
                                 "    cpu = cms.EDProducer('PixelVertexProducerCUDA', eps = 0.05))\n";
        const CmsswImport cpu = importCmssw(text, "test.py", cms(), "tracks");
        QCOMPARE(unmet(cpu.parameters, {"ptmin=0.7", "hardCurvCut=0.5", "vertex.eps=0.05"}), "");
        VERIFY_CONTAINS(joined(cpu.unmatched), "'tracks@cuda' is not read");
        VERIFY_CONTAINS(joined(cpu.unmatched), "line 7: 'gpu.toModify");
        QCOMPARE(importCmssw(text, "test.py", cms(), "tracks@cuda").parameters.links.ptmin, 0.8);
    }

    void readsAnExportThatNamesNoRelease() {
        const CmsswImport result = loadCmssw(sourcePath("tests/fixtures/cmssw-v1_cfi.py"), cms());
        QVERIFY(result.parameters == cmsSettings({"doZ0Cut=false", "doPtCut=false", "doClusterCut=false"}).parameters);
    }
};

QTEST_GUILESS_MAIN(CmsswReleaseTest)
#include "CmsswReleaseTest.moc"
