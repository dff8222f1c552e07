#include "gui/features/analysis/CutPlot.h"

#include "gui/model/Text.h"
#include "gui/widgets/PlotWidget.h"
#include "gui/widgets/RichText.h"
#include "gui/widgets/Widgets.h"

#include <QAction>
#include <QComboBox>
#include <QEvent>

namespace tracklens::gui {

CutPlot::CutPlot(const ParameterSpec& spec, HistogramState& histograms, AppState& state, Shell& shell, QAction& enabled,
                 const std::function<void(const CutName&)>& enlarge)
    : m_spec(spec), m_histograms(histograms), m_state(state), m_shell(shell), m_enabled(enabled),
      m_plot(new PlotWidget) {
    const QString key = toQString(spec.key);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 3);
    layout->setSpacing(2);
    if (spec.shape == ParameterShape::PerLayer || spec.shape == ParameterShape::PerPair) {
        layout->addWidget(m_element = new QComboBox);
        m_element->setObjectName(key + " histogram of");
        m_element->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        ignoreWheel(m_element);
        connect(m_element, &QComboBox::activated, this, &CutPlot::refresh);
    }
    layout->addWidget(m_plot);
    m_plot->setObjectName(key + " histogram");
    m_plot->setFixedHeight(fontMetrics().height() * (spec.shape == ParameterShape::Coefficients ? 14 : 7) / 2);
    hide();

    histograms.attach(*m_plot, [this] { return cut(); });
    connect(m_plot, &PlotWidget::doubleClicked, this, [this, enlarge] { enlarge(cut()); });
    connect(&enabled, &QAction::toggled, this, &CutPlot::refresh);
    connect(&histograms, &HistogramState::changed, this, [this](Stage group) {
        if (group == m_spec.group)
            refresh();
    });
    connect(&state.cuts(), &CutState::changed, this, [this] {
        const std::optional<Threshold>& shown = m_plot->picture().threshold;
        const ParameterValue value = m_spec.get(m_state.settings().parameters);
        if (shown && (m_element || shown->value != value.front()))
            refresh();
    });
}

CutName CutPlot::cut() const {
    return {&m_spec, m_element ? static_cast<Index>(m_element->currentIndex()) : noIndex};
}

bool CutPlot::eventFilter(QObject*, QEvent* event) {
    if (event->type() == QEvent::Show)
        refresh();
    return false;
}

void CutPlot::listElements() {
    if (std::exchange(m_detector, m_state.currentEvent()->detector) == m_state.currentEvent()->detector)
        return;
    m_element->clear();
    const bool byLayer = m_spec.shape == ParameterShape::PerLayer;
    for (Index k = 0; k < (byLayer ? m_detector->layers.size() : m_detector->pairs.size()); ++k)
        m_element->addItem(toQString(byLayer ? m_detector->layers[k].name : pairName(*m_detector, k)));
}

void CutPlot::refresh() {
    if (!m_enabled.isChecked() || !m_state.currentEvent()) {
        emit m_shell.cutAxisChanged(&m_spec, {});
        return hide();
    }
    if (!parentWidget()->isVisible())
        return;
    if (m_element)
        listElements();
    const bool isShown = m_histograms.show(*m_plot, cut(), [](PlotPicture& picture) { picture.compact = true; });
    // While the histograms are being filled it holds its place, so that the rows do not jump.
    if (m_histograms.isFilled(m_spec.group))
        m_hasPlot = isShown;
    setVisible(m_hasPlot || m_element);
    const Plot& plot = m_plot->picture().plot;
    if (isShown || !m_hasPlot)
        emit m_shell.cutAxisChanged(&m_spec, valueIf(isShown, ParameterRange{plot.xLow, plot.xHigh, plot.logX}));
}

QWidget* makeCutLegend(Model& model, QAction& enabled) {
    auto* label = new QLabel;
    label->setObjectName("histogram legend");
    label->setContentsMargins(8, 0, 4, 0);
    label->setMinimumWidth(1);
    const auto update = [label, &model, &enabled] {
        const auto entry = [](SeriesRole role, const QString& name) {
            return rich::tinted("■", seriesColour(role, Theme::current())) + "&nbsp;" + rich::muted(name) + " &nbsp;";
        };
        const auto& event = model.state.snapshot().event;
        label->setText(event && event->hasTruth()
                           ? entry(SeriesRole::True, "true") + entry(SeriesRole::OtherTrue, "true, not selected") +
                                 entry(SeriesRole::Fake, "fake")
                           : entry(SeriesRole::Passing, "passing") + entry(SeriesRole::Failing, "failing"));
        label->setHidden(!event || !enabled.isChecked());
    };
    QObject::connect(&model.state.run(), &RunState::snapshotChanged, label, update);
    QObject::connect(&model.scene, &SceneState::optionsChanged, label, update);
    QObject::connect(&enabled, &QAction::toggled, label, update);
    return label;
}

} // namespace tracklens::gui
