#pragma once

#include <QPagedPaintDevice>
#include <QPainter>

namespace tracklens::gui {

/// Writes pages of 16 : 9 from the top down, and starts another under the same title where one is full. No text is
/// read as markup, and none is cut short.
class Slides {
public:
    static constexpr QSizeF size{960, 540}; // points

    struct Cell {
        QString text;
        double width = 0; ///< as a share of the page's
        Qt::Alignment alignment = Qt::AlignLeft;
    };
    enum class Style : std::uint8_t { Plain, Bold, Muted, Warning };

    Slides(QPagedPaintDevice& device, QString footer);

    void begin(const QString& title);
    void heading(const QString& text);
    void paragraph(const QString& text, Style style = Style::Plain) { row({{text, 1}}, style); }
    void row(const std::vector<Cell>& cells, Style style = Style::Plain);
    /// A bold row, which is repeated on each further page.
    void columnTitles(const std::vector<Cell>& cells);
    /// What is left of the page, to be painted on.
    QRectF rest() const;
    QPainter& painter() { return m_painter; }
    void setFont(int pixels, bool bold = false);

private:
    QPagedPaintDevice& m_device;
    QPainter m_painter;
    QString m_footer;
    QString m_title;
    std::vector<Cell> m_columnTitles;
    int m_page = 0;
    double m_top = 0;
};

} // namespace tracklens::gui
