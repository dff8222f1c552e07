#include "gui/features/analysis/HistogramState.h"

#include "engine/config/ParameterAccess.h"
#include "gui/model/Text.h"
#include "gui/widgets/PlotWidget.h"
#include "render/CutShapes.h"

namespace tracklens::gui {
namespace {

constexpr std::size_t mostHighlighted = 3000;
/// Lets the picture of a new result be drawn first.
constexpr int headStartMilliseconds = 60;
/// During a drag the cores belong to the picture, so a refill waits until the cuts have rested this long.
constexpr int restMilliseconds = 250;

Index placeOf(const CutName& cut) {
    return cut.element == noIndex ? 0 : cut.element;
}

QString describe(const CutHistogram& histogram) {
    return QString("%1 of the %2 that pass every other cut: %3 pass this one, and %4 do not.\n"
                   "Drag the line to move the cut, or across a range to see those in the views.")
        .arg(toQString(histogram.what), toQString(histogram.objects), countText(histogram.passing()),
             countText(histogram.failing()));
}

} // namespace

HistogramState::HistogramState(AnalysisState& analysis, SceneState& scene) : m_analysis(analysis), m_scene(scene) {
    AppState& state = analysis.state();
    connect(&analysis, &AnalysisState::changed, this, &HistogramState::invalidate);
    connect(&state.cuts(), &CutState::changed, this, [this] {
        m_refill.cancel();
        if (!m_firstFill.isBusy())
            m_delay.start(restMilliseconds);
    });
    connect(&state.selection(), &SelectionState::chosen, this, [this] {
        if (m_range)
            selectRange({});
    });
    scene.addHighlight(
        [this](Scene& to, const Snapshot& snapshot, const Palette& palette) { highlight(to, snapshot, palette); });
}

InspectedRun HistogramState::currentRun() const {
    const Assessment& current = m_analysis.current();
    return {current.snapshot().event, current.snapshot().settings, current.snapshot().result, current.truth()};
}

bool HistogramState::isStale(Stage group) const {
    const InspectedRun& filled = m_groups[static_cast<std::size_t>(group)].run;
    const Assessment& current = m_analysis.current();
    if (!current.isFinished())
        return false;
    // One quality cut reads the vertices.
    const std::optional<Stage> affected = firstAffectedStage(filled.settings, current.snapshot().settings);
    return filled.event != current.snapshot().event || filled.truth != current.truth() ||
           (affected && (*affected <= group || group == Stage::Quality));
}

void HistogramState::invalidate() {
    const std::shared_ptr<const Event>& event = m_analysis.state().snapshot().event;
    const bool isAnother = std::exchange(m_event, event) != event;
    if (isAnother) {
        m_firstFill.cancel();
        m_refill.cancel();
        m_groups = {};
    }
    if (m_range)
        selectRange(isAnother ? std::nullopt : m_range);
    for (const Stage group : allStages) {
        if (isAnother || isStale(group))
            emit changed(group);
    }
}

const std::vector<CutHistogram>& HistogramState::histograms(Stage group) {
    Group& own = m_groups[static_cast<std::size_t>(group)];
    own.wanted = isStale(group);
    if (own.wanted && !isFilling() && !m_delay.isActive())
        m_delay.start(headStartMilliseconds);
    return own.histograms;
}

void HistogramState::fillNext() {
    std::vector<Stage> wanted;
    for (const Stage group : allStages) {
        if (std::exchange(m_groups[static_cast<std::size_t>(group)].wanted, false) && isStale(group))
            wanted.push_back(group);
    }
    if (wanted.empty())
        return;
    const InspectedRun run = currentRun();
    const auto adopt = [this, wanted](std::vector<Group> filled) {
        for (std::size_t k = 0; k < wanted.size(); ++k)
            m_groups[static_cast<std::size_t>(wanted[k])] = std::move(filled[k]);
        m_delay.start(headStartMilliseconds);
        for (const Stage group : wanted)
            emit changed(group);
    };
    // The result is not kept: it may be large, and only its settings tell whether the histograms are current.
    const Group blank{{run.event, run.settings, nullptr, run.truth}, {}, {}, {}};
    const bool areShown = std::ranges::all_of(wanted, [this](Stage group) { return isFilled(group); });
    (areShown ? m_refill : m_firstFill)
        .start(
            [=](const std::stop_token& stop) {
                std::vector<Group> filled(wanted.size(), blank);
                for (std::size_t k = 0; k < wanted.size(); ++k) {
                    filled[k].histograms = cutHistograms(run, wanted[k], stop);
                    if (wanted[k] == Stage::Quality)
                        filled[k].chi2 = chi2Plot(run);
                }
                return [adopt, filled] { adopt(filled); };
            },
            [=](const QString& problem) {
                Group failed = blank;
                failed.problem = problem;
                adopt(std::vector<Group>(wanted.size(), failed));
            });
}

bool HistogramState::show(PlotWidget& widget, const CutName& cut, const std::function<void(PlotPicture&)>& adjust) {
    const std::vector<CutHistogram>& all = histograms(cut.spec->group);
    const Group& group = m_groups[static_cast<std::size_t>(cut.spec->group)];
    const auto histogram =
        std::ranges::find(all, cut, [](const CutHistogram& h) { return CutName{h.spec, h.element}; });
    const ParameterValue value = cut.spec->get(m_analysis.state().settings().parameters);
    PlotPicture picture;
    if (cut.spec->shape == ParameterShape::Coefficients && !group.chi2.series.empty()) {
        picture.plot = group.chi2;
        widget.setToolTip("χ² against pT of the fitted n-tuplets, with the cut");
    } else if (histogram != all.end() && placeOf(cut) < value.size()) {
        picture = {plotOf(*histogram, group.run.truth != nullptr),
                   Threshold{value[placeOf(cut)], histogram->isUpperLimit}};
        if (m_range && CutName{m_range->spec, m_range->element} == cut)
            picture.range = {m_range->low, m_range->high};
        widget.setToolTip(plainToolTip(describe(*histogram)));
    } else {
        widget.setMessage(!group.problem.isEmpty()    ? group.problem
                          : isFilled(cut.spec->group) ? "This cut meets nothing now."
                                                      : "…");
        widget.setToolTip({});
        return false;
    }
    adjust(picture);
    widget.setPicture(std::move(picture));
    return true;
}

void HistogramState::attach(PlotWidget& widget, const std::function<CutName()>& cut) {
    AppState& state = m_analysis.state();
    connect(&widget, &PlotWidget::dragStarted, &state.cuts(), &CutState::beginGesture);
    connect(&widget, &PlotWidget::dragEnded, &state.cuts(), &CutState::endGesture);
    connect(&widget, &PlotWidget::thresholdMoved, this, [&state, cut](double to) {
        const ParameterSpec& spec = *cut().spec;
        ParameterValue value = spec.get(state.settings().parameters);
        if (placeOf(cut()) >= value.size())
            return;
        value[placeOf(cut())] =
            std::clamp(spec.type == ParameterType::Integer ? std::round(to) : to, spec.range.min, spec.range.max);
        state.cuts().changeParameter(spec, value);
    });
    connect(&widget, &PlotWidget::rangeSelected, this, [this, cut](double low, double high) {
        selectRange(low < high ? std::optional(CutRange{cut().spec, cut().element, low, high}) : std::nullopt);
    });
}

void HistogramState::selectRange(const std::optional<CutRange>& range) {
    const std::optional<CutRange> before = std::exchange(m_range, range);
    m_rangeJob.cancel();
    if (before && range && (before->spec != range->spec || before->element != range->element))
        m_inRange.reset(); // they are candidates of another cut
    if (range && m_analysis.current().isFinished()) {
        m_rangeJob.start(
            [this, run = currentRun(), wanted = *range](const std::stop_token& stop) {
                return [this, found = candidatesInRange(run, wanted, mostHighlighted, stop)] {
                    m_inRange = found;
                    m_scene.rebuildHighlight();
                };
            },
            [this](const QString& problem) { emit m_analysis.state().failed(problem); });
    } else {
        m_inRange.reset();
        m_scene.rebuildHighlight();
    }
    for (const std::optional<CutRange>& each : {before, m_range}) {
        if (each)
            emit changed(each->spec->group);
    }
}

void HistogramState::highlight(Scene& scene, const Snapshot& snapshot, const Palette& palette) const {
    if (!m_inRange || !m_range || snapshot.event != m_event)
        return;
    addCutShapes(scene, snapshot, palette, *m_range, *m_inRange);
    const std::size_t shown = m_inRange->sample.size();
    scene.notes.push_back(QString("%1%2 with %3 from %4 to %5")
                              .arg(shown < m_inRange->count ? countText(shown) + " of " : "",
                                   countText(m_inRange->count), toQString(keyOf(m_range->spec->key, m_range->element)))
                              .arg(m_range->low)
                              .arg(m_range->high)
                              .toStdString());
}

} // namespace tracklens::gui
