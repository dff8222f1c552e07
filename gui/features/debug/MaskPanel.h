#pragma once

#include "gui/model/AppState.h"

#include <QWidget>

class QLabel;
class QListWidget;
class QUrl;

namespace tracklens::gui {

/// Lists the masks, and is hidden while there are none. Each of its changes is one step of undo.
class MaskPanel : public QWidget {
public:
    explicit MaskPanel(AppState& state);

    /// Those of this kind around the hits of the selection. A selected module has its own, even with no hit.
    std::vector<Mask> masksAroundSelection(MaskKind kind) const;
    /// Unmasks them if all are there; else adds those that are not.
    void toggle(const std::vector<Mask>& masks);
    bool hasAll(const std::vector<Mask>& masks) const;
    void unmaskAll();

    /// For the inspector: links that mask or unmask the selected hit or module.
    QString html() const;
    void followLink(const QUrl& url);

private:
    void refresh();
    void unmaskChosen();

    AppState& m_state;
    QLabel* m_title;
    QListWidget* m_list;
};

} // namespace tracklens::gui
