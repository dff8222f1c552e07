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

HistogramState::Source HistogramState::Source::of(const CutName& cut) {
    if (cut.spec->shape == ParameterShape::PerPair)
        return {Stage::Cells, ParameterShape::PerPair, cut.element};
    return isListed(*cut.spec) ? Source{Stage::Ntuplets, ParameterShape::PerLayer} : Source{cut.spec->group};
}

HistogramState::HistogramState(AnalysisState& analysis, SceneState& scene, ElementState& elements)
    : m_analysis(analysis), m_scene(scene), m_elements(elements) {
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
    connect(&elements, &ElementState::wanted, this, [this] {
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

bool HistogramState::isFilled(const CutName& cut) const {
    return m_groups.contains(Source::of(cut));
}

bool HistogramState::isStale(const Source& source) const {
    const Assessment& current = m_analysis.current();
    if (!current.isFinished() || !m_groups.contains(source))
        return current.isFinished();
    const InspectedRun& filled = m_groups.at(source).run;
    // One quality cut reads the vertices.
    const std::optional<Stage> affected = firstAffectedStage(filled.settings, current.snapshot().settings);
    return filled.event != current.snapshot().event || filled.truth != current.truth() ||
           (affected && (*affected <= source.stage || source.stage == Stage::Quality));
}

void HistogramState::invalidate() {
    const std::shared_ptr<const Event>& event = m_analysis.state().snapshot().event;
    const bool isAnother = std::exchange(m_event, event) != event;
    if (isAnother) {
        m_firstFill.cancel();
        m_refill.cancel();
        m_groups.clear();
        m_wanted.clear();
    }
    if (m_range)
        selectRange(isAnother ? std::nullopt : m_range);
    for (const Stage group : allStages)
        emit changed(group);
}

void HistogramState::announce(const Source& source) {
    emit changed(source.stage);
    if (source.shape == ParameterShape::PerLayer)
        emit changed(Stage::Links);
}

/// What the user has just asked for does not wait for a whole stage, which in a crowded event takes seconds.
void HistogramState::want(const Source& source) {
    if (!isStale(source))
        return;
    m_wanted.insert(source);
    if (isFilling() && m_filling != source && source.shape == ParameterShape::PerPair &&
        (m_filling->shape != ParameterShape::PerPair || !m_groups.contains(source))) {
        if (m_filling->shape != ParameterShape::PerPair)
            m_wanted.insert(*m_filling);
        m_firstFill.cancel();
        m_refill.cancel();
    }
    if (!isFilling() && !m_delay.isActive())
        m_delay.start(headStartMilliseconds);
}

void HistogramState::fillNext() {
    const InspectedRun run = currentRun();
    std::erase_if(m_wanted, [&](const Source& each) {
        return !isStale(each) ||
               (each.shape == ParameterShape::PerPair && each.pair >= run.event->detector->pairs.size());
    });
    if (m_wanted.empty())
        return;
    // The cheapest first: a pair, and then the later stages, which have fewer objects.
    const Source source = std::ranges::max(
        m_wanted, {}, [](const Source& each) { return std::pair(each.shape == ParameterShape::PerPair, each.stage); });
    m_filling = source;
    const auto adopt = [this, source](const Group& filled) {
        m_groups[source] = filled;
        m_wanted.erase(source);
        m_delay.start(0);
        announce(source);
    };
    if (source.shape == ParameterShape::PerPair)
        m_wanted.erase(source); // whatever still shows it asks again
    // The result is not kept: it may be large, and only its settings tell whether the histograms are current.
    const Group blank{{run.event, run.settings, nullptr, run.truth}, {}, {}, {}};
    (m_groups.contains(source) ? m_refill : m_firstFill)
        .start(
            [=](const std::stop_token& stop) {
                Group filled = blank;
                filled.histograms = source.shape == ParameterShape::PerPair ? pairHistograms(run, source.pair, stop)
                                    : source.shape == ParameterShape::PerLayer
                                        ? layerHistograms(run, stop)
                                        : generalHistograms(run, source.stage, stop);
                if (source.stage == Stage::Quality)
                    filled.chi2 = chi2Plot(run);
                return [adopt, filled] { adopt(filled); };
            },
            [=](const QString& problem) {
                Group failed = blank;
                failed.problem = problem;
                adopt(failed);
            });
}

bool HistogramState::show(PlotWidget& widget, const CutName& cut, const std::function<void(PlotPicture&)>& adjust) {
    static const Group unfilled;
    const Source source = Source::of(cut);
    want(source);
    const Group& group = isFilled(cut) ? m_groups.at(source) : unfilled;
    const std::vector<CutHistogram>& all = group.histograms;
    const auto histogram =
        std::ranges::find(all, cut, [](const CutHistogram& h) { return CutName{h.spec, h.element}; });
    const AppState& state = m_analysis.state();
    const Parameters& parameters = state.settings().parameters;
    PlotPicture picture;
    if (cut.spec->shape == ParameterShape::Coefficients && !group.chi2.series.empty()) {
        picture.plot = group.chi2;
        widget.setToolTip("χ² against pT of the fitted n-tuplets, with the cut");
    } else if (histogram != all.end() && group.run.event->detector == state.currentEvent()->detector) {
        const double limit = limitInForce(parameters, *state.currentEvent()->detector, *cut.spec, placeOf(cut));
        picture = {plotOf(*histogram, group.run.truth != nullptr), Threshold{limit, histogram->isUpperLimit}};
        if (m_range && CutName{m_range->spec, m_range->element} == cut)
            picture.range = {m_range->low, m_range->high};
        widget.setToolTip(plainToolTip(describe(*histogram)));
    } else {
        const bool lacksPair = source.shape == ParameterShape::PerPair && state.currentEvent() &&
                               source.pair >= state.currentEvent()->detector->pairs.size();
        widget.setMessage(lacksPair                  ? "This detector has no such layer pair."
                          : !group.problem.isEmpty() ? group.problem
                          : isFilled(cut)            ? "This cut meets nothing now."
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
    connect(&state.events(), &EventState::sampleChanged, &widget, &PlotWidget::cancelDrag); // its axis is out of date
    connect(&widget, &PlotWidget::thresholdMoved, this, [this, &state, cut](double to) {
        const ParameterSpec& spec = *cut().spec;
        if (placeOf(cut()) < spec.get(state.settings().parameters).size())
            m_elements.change(
                spec, cut().element,
                std::clamp(spec.type == ParameterType::Integer ? std::round(to) : to, spec.range.min, spec.range.max));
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
