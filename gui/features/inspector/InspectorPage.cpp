#include "gui/features/inspector/InspectorPage.h"

#include "engine/analysis/explain/Change.h"
#include "gui/features/inspector/Descriptions.h"
#include "gui/widgets/RichText.h"

namespace tracklens::gui {

void InspectorPage::title(const QString& name, const QString& detail) {
    paragraph("<b><big>" + name.toHtmlEscaped() + "</big></b> &nbsp;" + rich::muted(detail.toHtmlEscaped()));
    m_html += m_extraHtml;
}

void InspectorPage::heading(const QString& html) {
    m_html += "<p style='margin:8px 0 1px 0'><b>" + html + "</b></p>";
}

void InspectorPage::paragraph(const QString& html) {
    m_html += "<p style='margin:2px 0 4px 0'>" + html + "</p>";
}

void InspectorPage::table(const std::vector<QStringList>& rows) {
    m_html += "<table width='99%' cellspacing='0' cellpadding='1'>";
    for (const QStringList& row : rows) {
        m_html += "<tr><td>" + rich::muted(row.front()) + "</td>";
        for (const QString& html : row.mid(1))
            m_html += "<td align='right'>" + html + "</td>";
        m_html += "</tr>";
    }
    m_html += "</table>";
}

QString InspectorPage::link(ObjectKind kind, Index index) const {
    return index == noIndex ? "none" : linkTo(snapshot(), {kind, index});
}

QString InspectorPage::brief(ObjectRef object) const {
    if (object.kind != ObjectKind::Track)
        return figuresOf(snapshot(), object).toHtmlEscaped();
    const Track& track = snapshot().result->tracks[object.index];
    return (track.fit.valid() ? fixedText(track.fit.helix.pt(), 2) + " GeV, " : "") +
           toQString(qualityName(track.quality));
}

void InspectorPage::list(const QString& name, const std::vector<ObjectRef>& objects) {
    heading(name + " " + rich::muted(countText(objects.size())));
    std::vector<QStringList> rows;
    for (std::size_t i = 0; i < std::min(objects.size(), m_longestList); ++i)
        rows.push_back({linkTo(snapshot(), objects[i]), brief(objects[i])});
    table(rows);
    if (objects.size() > m_longestList)
        paragraph(rich::link("more:", "and " + countText(objects.size() - m_longestList) + " more"));
}

void InspectorPage::list(const QString& name, ObjectKind kind, const std::vector<Index>& indices) {
    std::vector<ObjectRef> objects;
    objects.reserve(indices.size());
    for (const Index index : indices)
        objects.push_back({kind, index});
    list(name, objects);
}

void InspectorPage::checks(const std::vector<CutCheck>& all) {
    if (all.empty())
        return;
    heading("Cuts");
    std::vector<QStringList> rows;
    for (const CutCheck& check : all) {
        const QString relation = check.isUpperLimit ? (check.passed ? "≤" : "&gt;") : (check.passed ? "≥" : "&lt;");
        const QString comparison = QString("%1&nbsp;%2&nbsp;%3")
                                       .arg(QString::number(check.value, 'g', std::abs(check.value) < 999 ? 3 : 6),
                                            relation, QString::number(check.limit, 'g', 6));
        rows.push_back({QString("<a href='cut:%1' title='%2'>%1</a>")
                            .arg(toQString(keyOf(check.key, check.element)),
                                 toQString(check.what).toHtmlEscaped().replace("'", "&#39;")),
                        check.passed ? comparison + rich::tinted("&nbsp;✓", Theme::current().good)
                                     : rich::tinted(comparison + "&nbsp;✗", Theme::current().bad)});
    }
    table(rows);
}

} // namespace tracklens::gui
