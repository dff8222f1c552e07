#pragma once

#include "gui/model/AppState.h"

#include <QStringList>

namespace tracklens::gui {

/// The rich text of one page of the inspector, as it is written. Every argument named `html` is already escaped.
class InspectorPage {
public:
    /// `extraHtml` goes below the title.
    InspectorPage(const AppState& state, QString extraHtml) : m_state(state), m_extraHtml(std::move(extraHtml)) {}

    const AppState& state() const { return m_state; }
    const Snapshot& snapshot() const { return m_state.snapshot(); }
    const QString& html() const { return m_html; }

    void title(const QString& name, const QString& detail);
    void heading(const QString& html);
    void paragraph(const QString& html);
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
    QString m_html;
};

} // namespace tracklens::gui
