#pragma once

#include "gui/model/AppState.h"

#include <QFrame>

class QLabel;
class QPushButton;
class QToolButton;

namespace tracklens::gui {

/// Above the views: why a file was refused, or why the picture is out of date. Hidden when there is nothing to say.
class MessageBar : public QFrame {
public:
    explicit MessageBar(AppState& state);

private:
    void refresh();

    AppState& m_state;
    QString m_failure;
    QLabel* m_text;
    QPushButton* m_again;
    QToolButton* m_close;
};

/// For the status bar: the back end and the time of the last run, or what is under way.
class EngineStatus : public QWidget {
public:
    explicit EngineStatus(AppState& state);

private:
    void refresh();

    AppState& m_state;
    QLabel* m_activity;
    QLabel* m_backend;
    QToolButton* m_cancel;
    QTimer m_slow; ///< the button to cancel would only flicker during quick runs
};

} // namespace tracklens::gui
