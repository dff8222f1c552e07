#pragma once

#include "gui/state/AppState.h"

#include <QFrame>

class QLabel;
class QToolButton;

namespace tracklens {

class MendButton;

/// Above the views: where the data speak against what is assumed of them. Hidden when nothing does.
/// The parts of row N, from 1, are named "finding N", "finding N text", "mend N" and "dismiss finding N".
class FindingsBar : public QFrame {
public:
    explicit FindingsBar(AppState& state);

    /// Shows those that were dismissed too.
    void showAll();

private:
    struct Row {
        QWidget* whole;
        QLabel* title;
        QLabel* text;
        MendButton* mend;
        FindingKind kind = FindingKind::BeamSpot;
    };

    Row makeRow(std::size_t index);
    void refresh();

    AppState& m_state;
    std::vector<Row> m_rows;
    QLabel* m_more;
    std::vector<FindingKind> m_dismissed;
};

} // namespace tracklens
