#pragma once

#include "gui/widgets/TallyPanel.h"

class QAction;
class QTextBrowser;

namespace tracklens::gui {

/// What differs from the baseline: cuts, figures, tracks, particles and the vertices' ranks. The text is named
/// "comparison".
class ComparePanel : public TallyPanel {
public:
    /// The actions, which choose a baseline, become its buttons.
    ComparePanel(Model& model, const QList<QAction*>& actions);

private:
    void refresh() override;
    QString cutsHtml() const;
    QString figuresHtml() const;
    QString objectsHtml() const;
    void follow(const QUrl& url);

    QTextBrowser* m_text;
    bool m_listsAll = false;
    std::shared_ptr<const Result> m_described; ///< that which the links refer to
};

} // namespace tracklens::gui
