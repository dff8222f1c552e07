#include "gui/shell/StatusWidgets.h"

#include "gui/model/Text.h"
#include "gui/widgets/Theme.h"
#include "gui/widgets/Widgets.h"

#include <QPushButton>

namespace tracklens::gui {

MessageBar::MessageBar(AppState& state)
    : m_state(state), m_text(makeLabel()), m_again(new QPushButton("Run again")),
      m_close(makeIconButton("close", "Dismiss", "dismiss message")) {
    setProperty("role", "message");
    m_text->setObjectName("message");
    m_text->setWordWrap(true);
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_text->setMinimumWidth(1); // a long path must not widen the window
    m_again->setObjectName("run again");
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(10, 5, 6, 5);
    layout->addWidget(m_text, 1);
    layout->addWidget(m_again);
    layout->addWidget(m_close);

    const auto setFailure = [this](const QString& failure) {
        m_failure = failure;
        refresh();
    };
    connect(&state, &AppState::failed, this, setFailure);
    connect(m_close, &QToolButton::clicked, this, [setFailure] { setFailure({}); });
    connect(&state.events(), &EventState::changed, this, [setFailure] { setFailure({}); });
    connect(&state, &AppState::activityChanged, this, &MessageBar::refresh);
    connect(m_again, &QPushButton::clicked, &state.run(), &RunState::start);
    refresh();
}

void MessageBar::refresh() {
    QStringList lines;
    if (!m_failure.isEmpty())
        lines << m_failure;
    const bool stopped = !m_state.run().problem().isEmpty();
    if (stopped) {
        const bool hasResult = m_state.snapshot().hasResult();
        lines << m_state.run().problem()
              << (hasResult ? "The picture is that of the last run that finished." : "Only the hits are shown.");
    }
    m_text->setText(lines.join(u'\n'));
    m_again->setVisible(stopped);
    m_close->setVisible(!m_failure.isEmpty());
    setVisible(!lines.isEmpty());
}

EngineStatus::EngineStatus(AppState& state)
    : m_state(state), m_activity(makeLabel({}, "changed")), m_backend(makeLabel()),
      m_cancel(makeIconButton("close", "Cancel (Esc)", "cancel")) {
    m_activity->setObjectName("activity");
    m_backend->setObjectName("engine status");
    // With fixed sizes, a new text does not lay out and repaint the whole window.
    m_activity->setFixedSize(fontMetrics().horizontalAdvance("Out of date") + 12, fontMetrics().height());
    m_backend->setFixedSize(0, fontMetrics().height());
    m_backend->setAlignment(Qt::AlignRight);
    m_cancel->setIconSize({10, 10});
    m_cancel->setFixedSize(18, 18);
    m_cancel->hide();
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 6, 0);
    layout->addWidget(m_activity);
    layout->addWidget(m_cancel);
    layout->addWidget(m_backend);
    m_slow.setSingleShot(true);
    m_slow.setInterval(300);
    connect(&m_slow, &QTimer::timeout, m_cancel, &QWidget::show);
    connect(m_cancel, &QToolButton::clicked, &state, &AppState::cancel);
    connect(&state, &AppState::activityChanged, this, &EngineStatus::refresh);
    for (const auto arrival : {&RunState::snapshotChanged, &RunState::previewChanged})
        connect(&state.run(), arrival, &m_slow, &QTimer::stop);
}

void EngineStatus::refresh() {
    constexpr std::array activities{"", "Reading…", "Updating…", "", "Out of date"};
    m_activity->setText(activities[static_cast<std::size_t>(m_state.activity())]);
    if (!m_state.isBusy()) {
        m_slow.stop();
        m_cancel->hide();
    } else if (!m_slow.isActive()) {
        m_slow.start();
    }
    const BackendInfo& backend = m_state.run().backend();
    const Snapshot& shown = m_state.run().shown();
    m_backend->setText(shown.hasResult() ? toQString(backend.name).toUpper() + " · " + toQString(backend.device) +
                                               " · " + millisecondsText(shown.result->milliseconds)
                                         : "");
    m_backend->setFixedWidth(std::max(m_backend->width(), m_backend->sizeHint().width()));
    m_backend->setToolTip(backend.note.empty() ? "The back end, and the time of the last run"
                                               : plainToolTip("Not on CUDA: " + toQString(backend.note)));
}

} // namespace tracklens::gui
