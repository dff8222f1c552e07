#include "gui/shell/Shell.h"

#include "gui/shell/StatusWidgets.h"
#include "gui/widgets/Theme.h"
#include "gui/widgets/Widgets.h"

#include <QApplication>
#include <QHeaderView>
#include <QStatusBar>
#include <QTableView>
#include <QToolBar>

namespace tracklens::gui {
namespace {

/// Scales the sizes that panels work out from the font when they are made.
void scaleFixedSizes(QWidget& window, double factor) {
    for (QWidget* widget : window.findChildren<QWidget*>()) {
        if (auto* table = qobject_cast<QTableView*>(widget)) {
            QHeaderView& rows = *table->verticalHeader();
            rows.setDefaultSectionSize(qRound(factor * rows.defaultSectionSize()));
            for (int column = 0; column < table->horizontalHeader()->count(); ++column)
                table->setColumnWidth(column, qRound(factor * table->columnWidth(column)));
        }
        if (qobject_cast<QHeaderView*>(widget))
            continue;
        if (widget->minimumWidth() == widget->maximumWidth())
            widget->setFixedWidth(qRound(factor * widget->minimumWidth()));
        if (widget->minimumHeight() == widget->maximumHeight())
            widget->setFixedHeight(qRound(factor * widget->minimumHeight()));
    }
}

} // namespace

Shell::Shell(Model& model, QMainWindow& window)
    : m_model(model), m_window(window), m_actions(window), m_panels(model, window, m_actions),
      m_announcement(makeLabel({}, "muted")) {
    setDarkTheme(&Theme::current() == &Theme::dark());
    auto* status = new QWidget;
    auto* line = new QHBoxLayout(status);
    line->setContentsMargins({});
    m_panels.addSlot("status", *line);
    QStatusBar& bar = *window.statusBar();
    bar.setSizeGripEnabled(false);
    bar.addWidget(status);
    bar.addPermanentWidget(m_announcement, 1);
    bar.addPermanentWidget(new EngineStatus(model.state));
    m_announcement->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_announcement->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_announcementTimer.setSingleShot(true);
    connect(&m_announcementTimer, &QTimer::timeout, this, [this] {
        m_announcement->clear();
        m_announcement->setMinimumWidth(0);
    });
}

Shell::~Shell() {
    if (m_usualFont)
        QApplication::setFont(*m_usualFont);
}

QAction* Shell::needingEvent(QAction* action) {
    keepUpdated(m_model.state.run(), &RunState::snapshotChanged, *this,
                [this, action] { action->setEnabled(m_model.state.snapshot().event != nullptr); });
    return action;
}

void Shell::announce(const QString& text) {
    // It takes its room from the figures, and at most half the bar.
    const QString shown = m_window.fontMetrics().elidedText(text, Qt::ElideMiddle, m_window.width() / 2);
    m_announcement->setText("    " + shown + "    ");
    m_announcement->setMinimumWidth(m_announcement->sizeHint().width());
    m_announcementTimer.start(6000);
}

QString Shell::askForNewFile(const QString& title, const QString& suggestion, const QString& description) {
    return gui::askForNewFile(&m_window, title, suggestion, description);
}

bool Shell::savePresetAs() {
    const QString current = m_model.state.cuts().values().presetName;
    const QString file = askForNewFile("Save the cuts as a preset",
                                       hasExtension(toPath(current), ".toml") ? current : "cuts.toml", "Presets");
    return !file.isEmpty() && m_model.state.attempt([&] {
        m_model.state.cuts().savePresetAs(file);
        announce("Saved " + file);
    });
}

void Shell::setDarkTheme(bool dark) {
    const Theme& theme = dark ? Theme::dark() : Theme::light();
    theme.apply();
    m_model.scene.setPalette(*theme.scene);
}

void Shell::setLargeType(bool large) {
    if (large == m_usualFont.has_value())
        return;
    const QFont before = QApplication::font();
    QFont font = m_usualFont.value_or(before);
    if (large) // as large as still leaves the views most of the window
        font.setPointSizeF(font.pointSizeF() * std::clamp(m_window.height() / 600.0, 1.35, 1.8));
    m_usualFont = valueIf(large, before);
    const QSize size = m_window.size();
    scaleFixedSizes(m_window, font.pointSizeF() / before.pointSizeF());
    m_actions.toolBar().setIconSize(large ? QSize(22, 22) : QSize(16, 16));
    m_panels.tabs().setMinimumWidth(large ? 300 : 0); // the widest tab gives way, not the docks
    QApplication::setFont(font);
    qApp->setStyleSheet(qApp->styleSheet()); // widgets take a new font only when that is applied again
    m_window.resize(size);
    m_panels.fitDocks();
}

} // namespace tracklens::gui
