#include "gui/shell/PipelineStrip.h"

#include "gui/model/Text.h"
#include "gui/widgets/Theme.h"

#include <QAbstractButton>
#include <QHBoxLayout>
#include <QPainter>

namespace tracklens::gui {

/// Its text is the count.
class StageButton : public QAbstractButton {
public:
    explicit StageButton(Stage stage) : m_stage(stage) {
        setObjectName("stage " + toQString(stageName(stage)));
        setCheckable(true);
        setAttribute(Qt::WA_Hover);
        setCursor(Qt::PointingHandCursor);
        setFocusPolicy(Qt::TabFocus);
        setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    }

    void report(const StageReport& report, bool known, bool current) {
        constexpr std::array counted{"Hits on the reconstructed layers",
                                     "Cells: pairs of hits",
                                     "Links between cells",
                                     "N-tuplets: chains of linked cells",
                                     "N-tuplets that were fitted",
                                     "highPurity tracks",
                                     "Vertices"};
        static_assert(counted.size() == stageCount);
        const QString time = known ? millisecondsText(report.milliseconds) : "";
        setText(known ? countText(report.count) : "–");
        if (std::tie(time, report.cached, current) == std::tie(m_time, m_cached, m_current))
            return;
        std::tie(m_time, m_cached, m_current) = std::tie(time, report.cached, current);
        setToolTip(
            QString("%1. Click to show them; N goes on to the next stage.\n%2%3")
                .arg(counted[static_cast<std::size_t>(m_stage)], m_time, m_cached ? ", kept from an earlier run" : ""));
        update();
    }

    QSize sizeHint() const override { return {100, 2 * fontMetrics().height() + 14}; }
    QSize minimumSizeHint() const override { return {60, sizeHint().height()}; }

protected:
    void paintEvent(QPaintEvent*) override {
        const Theme& theme = Theme::current();
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        if (isChecked() || underMouse() || hasFocus())
            painter.fillRect(rect(), isChecked() ? palette().highlight() : theme.raised);
        painter.fillRect(0, height() - 1, width(), 1, theme.border);
        if (m_stage != Stage::Vertices) {
            painter.setPen(QPen(theme.border, 1.2));
            const double right = width() - 1;
            painter.drawPolyline(QPolygonF{{right - 7, 0}, {right, height() / 2.0}, {right - 7, height() - 1.0}});
        }
        const QRect upper(9, 4, width() - 19, fontMetrics().height());
        const QRect lower = upper.translated(0, upper.height() + 2);
        const QString name = m_stage == Stage::Quality ? "Tracks" : toQString(stageName(m_stage));
        QFont small = font();
        small.setPointSizeF(0.88 * font().pointSizeF());
        painter.setFont(small);
        painter.setPen(theme.muted);
        painter.drawText(upper, Qt::AlignVCenter, name);
        if (painter.fontMetrics().horizontalAdvance(name + " " + m_time) <= upper.width()) {
            painter.setOpacity(m_cached ? 0.55 : 1);
            painter.drawText(upper, Qt::AlignVCenter | Qt::AlignRight, m_time);
            painter.setOpacity(1);
        }
        QFont large = font();
        large.setBold(true);
        large.setPointSizeF(1.12 * font().pointSizeF());
        painter.setFont(QFontMetrics(large).horizontalAdvance(text()) <= lower.width() ? large : small);
        painter.setPen(m_current ? theme.text : theme.muted);
        painter.drawText(lower, Qt::AlignVCenter, text());
    }

private:
    Stage m_stage;
    QString m_time;
    bool m_cached = false;
    bool m_current = false;
};

PipelineStrip::PipelineStrip(SceneState& scene, Actions& actions) : m_scene(scene) {
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    for (const Stage stage : allStages) {
        auto* button = m_buttons[static_cast<std::size_t>(stage)] = new StageButton(stage);
        layout->addWidget(button, stage == Stage::Ntuplets ? 12 : stage == Stage::Vertices ? 11 : 10);
        connect(button, &QAbstractButton::clicked, this,
                [this, stage] { showStage(valueIf(m_stage != stage, stage)); });
    }
    // After the last stage, and before the first, comes the whole event.
    const auto step = [this](std::size_t by) {
        const std::size_t next = ((m_stage ? static_cast<std::size_t>(*m_stage) : stageCount) + by) % (stageCount + 1);
        showStage(valueIf(next < stageCount, static_cast<Stage>(next)));
    };
    actions.add({"stage.next", Group::Stages, "&Next stage", {"N"}}, [step] { step(1); });
    actions.add({"stage.previous", Group::Stages, "Pre&vious stage", {"Shift+N"}}, [step] { step(stageCount); });
    connect(&scene.state(), &AppState::activityChanged, this, &PipelineStrip::refresh);
    connect(&scene, &SceneState::optionsChanged, this, &PipelineStrip::refresh);
    refresh();
}

void PipelineStrip::showStage(std::optional<Stage> stage) {
    // Only what a stage sets is taken back: the detector or the region may have changed meanwhile.
    SceneOptions options = m_scene.options();
    if (!m_stage)
        m_before = options;
    for (const auto member :
         {&SceneOptions::hits, &SceneOptions::cells, &SceneOptions::links, &SceneOptions::ntuplets,
          &SceneOptions::tracks, &SceneOptions::vertices, &SceneOptions::adaptive, &SceneOptions::leadingInFull})
        options.*member = m_before.*member;
    for (const auto member :
         {&SceneOptions::hitStates, &SceneOptions::cellStates, &SceneOptions::qualities, &SceneOptions::cellStride})
        options.*member = m_before.*member;
    options.colourMode = m_before.colourMode;
    options.minPt = m_before.minPt;
    options.filter = m_before.filter;
    options.filterTable = m_before.filterTable;
    m_stage = stage;
    m_scene.setOptions(stage ? showingStage(options, *stage) : options);
    if (!stage && options.adaptive)
        m_scene.adapt();
    refresh();
}

void PipelineStrip::refresh() {
    const Snapshot& shown = m_scene.state().run().shown();
    const Result& result = *shown.result;
    for (const Stage stage : allStages) {
        StageButton* button = m_buttons[static_cast<std::size_t>(stage)];
        button->report(result.stage(stage), shown.hasResult(), m_scene.state().run().problem().isEmpty());
        button->setChecked(m_stage == stage);
    }
}

} // namespace tracklens::gui
