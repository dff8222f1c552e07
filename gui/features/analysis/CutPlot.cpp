#include "gui/features/analysis/CutPlot.h"

#include "gui/model/Text.h"
#include "gui/widgets/PlotWidget.h"
#include "gui/widgets/RichText.h"
#include "gui/widgets/Widgets.h"

#include <QAction>
#include <QEvent>

namespace tracklens::gui {

CutPlot::CutPlot(const ParameterSpec& spec, HistogramState& histograms, ElementState& elements, Shell& shell,
                 QAction& enabled, const std::function<void(const CutName&)>& enlarge)
    : m_spec(spec), m_histograms(histograms), m_elements(elements), m_shell(shell), m_enabled(enabled),
      m_plot(new PlotWidget) {
    const QString key = toQString(spec.key);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 3);
    layout->setSpacing(2);
    layout->addWidget(m_plot);
    m_plot->setObjectName(key + " histogram");
    m_plot->setFixedHeight(fontMetrics().height() * (spec.shape == ParameterShape::Coefficients ? 14 : 7) / 2);
    hide();
    m_askAgain.setSingleShot(true);
    m_askAgain.setInterval(200);
    m_askAgain.callOnTimeout(this, &CutPlot::refresh);

    histograms.attach(*m_plot, [this] { return cut(); });
    connect(m_plot, &PlotWidget::doubleClicked, this, [this, enlarge] { enlarge(cut()); });
    connect(&enabled, &QAction::toggled, this, &CutPlot::refresh);
    connect(&histograms, &HistogramState::changed, this, [this](Stage group) {
        if (group == m_spec.group)
            refresh();
    });
    connect(&elements.state().cuts(), &CutState::changed, this, [this] {
        const std::optional<Threshold>& shown = m_plot->picture().threshold;
        const ParameterValue value = m_spec.get(m_elements.state().settings().parameters);
        if (shown && (isListed(m_spec) || shown->value != value.front()))
            refresh();
    });
    if (isListed(spec))
        connect(&elements, &ElementState::changed, this, &CutPlot::refresh);
}

CutName CutPlot::cut() const {
    return {&m_spec, m_elements.chosen(m_spec.shape)};
}

bool CutPlot::eventFilter(QObject*, QEvent* event) {
    if (event->type() == QEvent::Show)
        refresh();
    return false;
}

void CutPlot::refresh() {
    if (!m_enabled.isChecked() || !m_elements.state().currentEvent()) {
        emit m_shell.cutAxisChanged(&m_spec, {});
        return hide();
    }
    if (!parentWidget()->isVisible())
        return;
    const bool isShown = m_histograms.show(*m_plot, cut(), [this](PlotPicture& picture) {
        picture.compact = true;
        // A slider that is held keeps its axis, and so must the plot below it.
        const Plot& shown = m_plot->picture().plot;
        if (m_elements.state().cuts().isInGesture() && !shown.series.empty() &&
            (shown.xLow != picture.plot.xLow || shown.xHigh != picture.plot.xHigh)) {
            picture.plot = shown;
            m_askAgain.start();
        }
    });
    // While the histograms are being filled it holds its place, so that the rows do not jump.
    if (m_histograms.isFilled(cut()))
        m_hasPlot = isShown;
    setVisible(m_hasPlot);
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
