#include "gui/features/report/Slides.h"

#include "gui/widgets/Theme.h"

#include <QTextLayout>

namespace tracklens::gui {
namespace {

constexpr QRectF body(40, 66, Slides::size.width() - 80, Slides::size.height() - 66 - 32);
constexpr int textPixels = 15;
constexpr double lineHeight = 21;

QStringList wrapped(const QString& text, const QPainter& painter, double width) {
    QTextLayout layout(text.simplified(), painter.font(), painter.device());
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    layout.setTextOption(option);
    QStringList lines;
    layout.beginLayout();
    for (QTextLine line = layout.createLine(); line.isValid(); line = layout.createLine()) {
        line.setLineWidth(width);
        lines << layout.text().mid(line.textStart(), line.textLength()).trimmed();
    }
    return lines;
}

} // namespace

Slides::Slides(QPagedPaintDevice& device, QString footer)
    : m_device(device), m_painter(&device), m_footer(std::move(footer)) {}

void Slides::setFont(int pixels, bool bold) {
    QFont font = m_painter.font();
    font.setPixelSize(pixels);
    font.setBold(bold);
    font.setHintingPreference(QFont::PreferNoHinting);
    m_painter.setFont(font);
}

void Slides::begin(const QString& title) {
    const Theme& theme = Theme::light();
    if (m_page++ > 0)
        m_device.newPage();
    if (m_title != title)
        m_columnTitles.clear();
    m_title = title;
    m_top = body.top();
    m_painter.fillRect(QRectF({}, size), Qt::white);
    m_painter.fillRect(QRectF(body.left(), body.top() - 10, body.width(), 1.5), theme.accent);
    setFont(10);
    m_painter.setPen(theme.muted);
    const QRectF foot(body.left(), body.bottom() + 8, body.width(), 16);
    m_painter.drawText(foot, Qt::AlignLeft,
                       m_painter.fontMetrics().elidedText(m_footer, Qt::ElideMiddle, qRound(body.width()) - 40));
    m_painter.drawText(foot, Qt::AlignRight, QString::number(m_page));
    setFont(24, true);
    m_painter.setPen(theme.text);
    m_painter.drawText(QPointF(body.left(), body.top() - 20),
                       m_painter.fontMetrics().elidedText(title, Qt::ElideRight, qRound(body.width())));
}

void Slides::heading(const QString& text) {
    m_top += m_top > body.top() ? lineHeight / 2 : 0;
    if (m_top + 2 * lineHeight > body.bottom())
        begin(m_title);
    paragraph(text, Style::Bold);
}

void Slides::row(const std::vector<Cell>& cells, Style style) {
    const Theme& theme = Theme::light();
    setFont(textPixels, style == Style::Bold);
    std::vector<QStringList> lines;
    qsizetype count = 1;
    for (const Cell& cell : cells)
        count =
            std::max(count, lines.emplace_back(wrapped(cell.text, m_painter, cell.width * body.width() - 8)).size());
    for (qsizetype line = 0; line < count; ++line, m_top += lineHeight) {
        if (m_top + lineHeight > body.bottom()) {
            begin(m_title);
            if (!m_columnTitles.empty())
                columnTitles(std::exchange(m_columnTitles, {}));
        }
        if (!m_columnTitles.empty() && cells.size() > 1 && line == 0)
            m_painter.fillRect(QRectF(body.left(), m_top - 1.5, body.width(), 0.5), theme.border);
        setFont(textPixels, style == Style::Bold);
        m_painter.setPen(style == Style::Muted ? theme.muted : style == Style::Warning ? theme.changed : theme.text);
        QRectF box(body.left(), m_top, 0, lineHeight);
        for (std::size_t k = 0; k < cells.size(); ++k) {
            box = {box.right(), m_top, cells[k].width * body.width(), lineHeight};
            m_painter.drawText(box, static_cast<int>(cells[k].alignment | Qt::TextDontClip), lines[k].value(line));
        }
    }
}

void Slides::columnTitles(const std::vector<Cell>& cells) {
    row(cells, Style::Bold);
    m_columnTitles = cells;
}

QRectF Slides::rest() const {
    return {QPointF(body.left(), m_top), body.bottomRight()};
}

} // namespace tracklens::gui
