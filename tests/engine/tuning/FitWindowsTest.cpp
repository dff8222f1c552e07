#include "engine/tuning/FitWindows.h"
#include "engine/model/Mask.h"

#include "engine/analysis/ListedCuts.h"
#include "engine/analysis/plots/CutHistograms.h"
#include "engine/io/DetectorFile.h"
#include "engine/io/PresetFile.h"
#include "engine/model/Error.h"
#include "engine/reco/Inspection.h"
#include "engine/simulation/Generator.h"
#include "engine/tuning/VariedCut.h"
#include "tests/support/EngineFixture.h"

using namespace tracklens;
using namespace tracklens::test;

namespace {

constexpr auto perPair = ParameterShape::PerPair;

} // namespace

class FitWindowsTest : public QObject {
    Q_OBJECT

    std::shared_ptr<const Detector> m_detector = loadDetector("cms-phase2");
    Settings m_settings{loadPreset("cms-phase2-trigger", *m_detector), Field::alongZ(3.8), {}};

    std::shared_ptr<const Event> muons(std::uint64_t number, int count = 500, SettingValue eta = {-4, 4}) const {
        return Generator(m_detector, {.process = HardProcess::Gun, .count = count, .eta = eta}).generate(number);
    }

    /// By pair: the true cells, and those that pass the windows of a listing of their layers, by the engine's own cuts.
    std::vector<Share> keptOf(const std::vector<std::shared_ptr<const Event>>& events, const Parameters& cuts) const {
        std::vector<Share> kept(m_detector->pairs.size());
        const auto failsWindow = [](const CutCheck& check) {
            return !check.passed && check.element != noIndex && check.key != "ptCuts";
        };
        for (const auto& event : events) {
            const PreparedTruth truth(event, {});
            const Inspector inspector(event, {cuts, m_settings.field, {}});
            for (const Index particle : truth.selected()) {
                for (const Index inner : truth.hitsOf(particle)) {
                    for (const Index outer : truth.hitsOf(particle)) {
                        const Index pair = inspector.pairOf(inner, outer);
                        if (pair == noIndex)
                            continue;
                        ++kept[pair].whole;
                        kept[pair].part += std::ranges::none_of(inspector.checkCell(inner, outer, pair), failsWindow);
                    }
                }
            }
        }
        return kept;
    }

private slots:
    void aMirrorGetsTheReflectedWindow() {
        const Detector& detector = *m_detector;
        Parameters cuts = m_settings.parameters;
        const auto set = [&](const char* key, const char* pair, double value) {
            setElement(cuts, detector, findParameter(key), pairNamed(detector, pair), value, true);
        };
        set("minZ", "TBPX1 → TFPX1+", 4);
        QCOMPARE(cuts.cells.maxZ[pairNamed(detector, "TBPX1 → TFPX1-")], -4.0);
        set("maxOuter", "TBPX1 → TFPX1+", 11); // r on a disk
        QCOMPARE(cuts.cells.maxOuter[pairNamed(detector, "TBPX1 → TFPX1-")], 11.0);
        set("maxOuter", "TFPX1+ → TBPS1", 60); // z in the barrel
        QCOMPARE(cuts.cells.minOuter[pairNamed(detector, "TFPX1- → TBPS1")], -60.0);
        set("maxDZ", "TBPX3 → TBPS1 (2)", 33);
        QCOMPARE(cuts.cells.minDZ[pairNamed(detector, "TBPX3 → TBPS1 (3)")], -33.0);
        set("maxZ", "TBPX1 → TBPX2", 15);
        QCOMPARE(cuts.cells.minZ[0], -15.0);
        QCOMPARE(sideOfElement(perPair, detector, pairNamed(detector, "TBPX3 → TBPS1")), 0);
        QCOMPARE(sideOfElement(perPair, detector, pairNamed(detector, "TBPX3 → TBPS1 (2)")), 1);
        QCOMPARE(sideOfElement(perPair, detector, pairNamed(detector, "TFPX1- → TFPX2-")), -1);
    }

    void theWindowsTogetherKeepTheShare() {
        const std::vector events{muons(1), muons(2), muons(3)};
        WindowFitter fitter(m_settings);
        for (const auto& event : events)
            fitter.add(event);
        for (const double share : {0.9, 0.97}) {
            const WindowFit fit = fitter.fit(share);
            validate(fit.parameters, *m_detector);
            const std::vector<Share> kept = keptOf(events, fit.parameters);
            int checked = 0;
            for (Index pair = 0; pair < kept.size(); ++pair) {
                const Index mirror = mirrorPair(*m_detector, pair);
                if (!fit.pairs[pair].isFitted || pairName(*m_detector, pair).starts_with("TBPX3 → TBPS1"))
                    continue; // the listings of those layers take cells from each other
                const std::uint64_t whole = kept[pair].whole + (mirror == pair ? 0 : kept[mirror].whole);
                const std::uint64_t part = kept[pair].part + (mirror == pair ? 0 : kept[mirror].part);
                QCOMPARE(fit.pairs[pair].trueCells, whole);
                QCOMPARE(fit.pairs[pair].kept, part);
                QCOMPARE_GE(part, share * whole);
                QCOMPARE_LE(part, (share + 0.01) * whole + 10); // each end may keep one cell more
                QCOMPARE(fit.parameters.cells.minDZ[pair], -fit.parameters.cells.maxDZ[mirror]);
                QCOMPARE(fit.parameters.cells.phiCuts[pair], fit.parameters.cells.phiCuts[mirror]);
                ++checked;
            }
            QCOMPARE_GE(checked, 50);
        }
    }

    void aPairWithTooFewCellsIsLeftAndNamed() {
        WindowFitter fitter(m_settings);
        fitter.add(muons(1, 400, {0.1, 1}));
        const WindowFit fit = fitter.fit(0.99, false);
        const Index forward = pairNamed(*m_detector, "TEPX1+ → TEPX2+");
        QVERIFY(fit.pairs[0].isFitted && !fit.pairs[forward].isFitted);
        QCOMPARE(fit.parameters.cells.phiCuts[forward], m_settings.parameters.cells.phiCuts[forward]);
        QCOMPARE_GT(fit.parameters.cells.minDZ[0], 0); // not pooled with its reflection
        QVERIFY(windowFitText(fit, *m_detector).find("TEPX1+ → TEPX2+ (0)") != std::string::npos);

        const WindowFit none = fitter.fit(0.999);
        QVERIFY(none.parameters == m_settings.parameters);
        QVERIFY(windowFitText(none, *m_detector).starts_with("Nothing was changed"));
        QVERIFY_THROWS_EXCEPTION(Error, fitter.fit(1));
        QVERIFY_THROWS_EXCEPTION(Error, fitter.add(smallSample()));
    }

    void aMaskedHitMakesNoTrueCell() {
        const auto trueCells = [](const std::vector<Mask>& masks) {
            WindowFitter fitter(cmsSettings());
            fitter.add(withMasks(pileUpSample(), masks));
            const WindowFit fit = fitter.fit(0.9);
            const Detector& detector = *pileUpSample()->detector;
            return std::pair(fit.pairs[pairNamed(detector, "BPix1 → BPix2")].trueCells,
                             fit.pairs[pairNamed(detector, "BPix3 → BPix4")].trueCells);
        };
        const auto [inner, outer] = trueCells({});
        QVERIFY(inner > 0 && outer > 0);
        const auto [maskedInner, maskedOuter] = trueCells({parseMask("layer:BPix1")});
        QCOMPARE(maskedInner, 0U);
        QCOMPARE(maskedOuter, outer);
    }

    void windowsThatAreSwitchedOffStay() {
        WindowFitter fitter(cmsSettings());
        fitter.add(pileUpSample());
        const CellParameters cuts = fitter.fit(0.95).parameters.cells;
        QCOMPARE_LT(cuts.phiCuts[0], cmsSettings().parameters.cells.phiCuts[0]);
        QVERIFY(!cuts.doWindowCuts && cuts.minDZ == cmsSettings().parameters.cells.minDZ);
    }

    void everyListedCutHasAHistogramThatHoldsItsEntries() {
        const std::shared_ptr<const Event> event = muons(1);
        const InspectedRun run{
            event, m_settings,
            std::make_shared<Result>(
                Pipeline({.backend = BackendChoice::Cpu}).run(event, m_settings, {.withGraph = true}))};
        const Index pair = pairNamed(*m_detector, "TFPX1+ → TFPX2+");
        std::vector<CutHistogram> all = pairHistograms(run, pair);
        QCOMPARE(all.front().passing(), std::ranges::count(run.result->graph->cells, pair, &Cell::pair));
        const auto isOfZ0 = [](const CutHistogram& histogram) { return histogram.spec->key == "z0Cut"; };
        const std::vector<CutHistogram> quick = generalHistograms(run, Stage::Cells);
        const std::vector<CutHistogram> full = cutHistograms(run, Stage::Cells);
        QCOMPARE(std::ranges::find_if(quick, isOfZ0)->passing(), run.result->graph->cells.size());
        QCOMPARE(std::ranges::find_if(quick, isOfZ0)->failing(), std::ranges::find_if(full, isOfZ0)->failing());
        std::ranges::copy_if(layerHistograms(run), std::back_inserter(all),
                             [](const CutHistogram& histogram) { return histogram.element == 3; });
        for (const ParameterSpec& spec : parameterTable()) {
            if (!isListed(spec) || spec.type == ParameterType::Bool)
                continue;
            const auto histogram = std::ranges::find(all, &spec, &CutHistogram::spec);
            QVERIFY2(histogram != all.end(), std::string(spec.key).c_str());
            const auto isUsed = [](const CutHistogram::Counts& bin) { return bin.passing[2] + bin.failing[2] > 0; };
            const auto bins = std::span(histogram->bins).subspan(1, histogram->binning.count);
            QVERIFY2(std::ranges::count_if(bins, isUsed) >= 3, std::string(spec.key).c_str());
        }
    }

    void theTunerGetsRangesThatMatter() {
        const auto rangeOf = [&](const std::string& name) {
            return parseVariedCuts(name, m_settings.parameters, *m_detector).front().range;
        };
        QCOMPARE(rangeOf("minScore").min, -3.0);
        const ParameterRange open = rangeOf("maxDZ[" + std::to_string(pairNamed(*m_detector, "TFPX1+ → TFPX2+")) + "]");
        QVERIFY(open.min > 0 && open.max < 12);
        QVERIFY_THROWS_EXCEPTION(Error, rangeOf("selector.weights"));
    }
};

QTEST_GUILESS_MAIN(FitWindowsTest)
#include "FitWindowsTest.moc"
