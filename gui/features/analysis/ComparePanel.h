#pragma once

#include "gui/features/analysis/TallyPanel.h"

class QAction;
class QTextBrowser;

namespace tracklens::gui {

/// What differs from the baseline: cuts, figures, tracks, particles and the vertices' ranks. The text is named
/// "comparison".
class ComparePanel : public TallyPanel {
public:
    /// `pin` is the checkable action that pins the baseline.
    ComparePanel(AnalysisState& analysis, SampleState& sample, QAction* pin);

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
