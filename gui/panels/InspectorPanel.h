#pragma once

#include "gui/state/SceneState.h"

#include <QWidget>

class QTextBrowser;
class QToolButton;
class QVBoxLayout;

namespace tracklens {

/// Describes the selection, with links to what it is connected to.
class InspectorPanel : public QWidget {
public:
    explicit InspectorPanel(SceneState& scene);

    /// Adds rich text below the title of every page; it may be empty. Links made by linkTo() select, "cut:KEY" shows
    /// a cut, and any other is passed to `followLink`.
    void addText(std::function<QString()> text, std::function<void(const QUrl&)> followLink = {});
    /// Puts a widget above the text. It shows and hides itself.
    void addPage(QWidget* page);
    void refresh();

    /// For the dock's title bar: returns to the selection before the last link.
    QToolButton* backButton() const { return m_back; }

private:
    void followLink(const QUrl& url);

    SceneState& m_scene;
    QVBoxLayout* m_layout;
    QTextBrowser* m_text;
    QToolButton* m_back;
    QString m_html;
    std::vector<Anchor> m_anchors; ///< those that m_html describes
    std::vector<std::function<QString()>> m_extraTexts;
    std::vector<std::function<void(const QUrl&)>> m_linkFollowers;
    std::vector<std::vector<Anchor>> m_history;
    std::shared_ptr<const Event> m_event;
};

} // namespace tracklens
