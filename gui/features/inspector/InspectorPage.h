#pragma once

#include "gui/model/AppState.h"

#include <QStringList>

namespace tracklens::gui {

/// The rich text of one page of the inspector, as it is written. Every argument named `html` is already escaped.
class InspectorPage {
public:
    /// `extraHtml` goes below the title. A list that is longer than `longestList` ends in the link "more:".
    InspectorPage(const AppState& state, QString extraHtml, std::size_t longestList)
        : m_state(state), m_extraHtml(std::move(extraHtml)), m_longestList(longestList) {}

    const AppState& state() const { return m_state; }
    const Snapshot& snapshot() const { return m_state.snapshot(); }
    const QString& html() const { return m_html; }

    void title(const QString& name, const QString& detail);
    void heading(const QString& html);
    void paragraph(const QString& html);
    void append(const QString& html) { m_html += html; }
    /// The first column names the row; the others are numbers.
    void table(const std::vector<QStringList>& rows);
    /// The first few objects, as links with their figures.
    void list(const QString& name, const std::vector<ObjectRef>& objects);
    void list(const QString& name, ObjectKind kind, const std::vector<Index>& indices);
    void checks(const std::vector<CutCheck>& all);

    /// "none" for noIndex.
    QString link(ObjectKind kind, Index index) const;
    /// The figures beside a link.
    QString brief(ObjectRef object) const;

private:
    const AppState& m_state;
    QString m_extraHtml;
    std::size_t m_longestList;
    QString m_html;
};

} // namespace tracklens::gui
