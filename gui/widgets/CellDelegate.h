#pragma once

#include <QPainter>
#include <QStyledItemDelegate>

namespace tracklens::gui {

/// Paints a cell's text and nothing else. A table is repainted at every step of a drag, and the styled delegate
/// would take longer over that than the reconstruction takes on a GPU.
class CellDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        if (option.state & QStyle::State_Selected)
            painter->fillRect(option.rect, option.palette.brush(QPalette::Active, QPalette::Highlight));
        const QRect room = option.rect.adjusted(6, 0, -6, 0);
        const QFontMetrics& metrics = option.fontMetrics;
        QString text = index.data().toString();
        int width = metrics.horizontalAdvance(text);
        if (width > room.width()) {
            text = metrics.elidedText(text, Qt::ElideRight, room.width());
            width = room.width();
        }
        const bool toTheRight = index.data(Qt::TextAlignmentRole).toInt() & Qt::AlignRight;
        painter->setPen(option.palette.color(QPalette::Text));
        painter->drawText(toTheRight ? room.right() + 1 - width : room.left(),
                          room.top() + (room.height() - metrics.height() + 1) / 2 + metrics.ascent(), text);
    }
};

} // namespace tracklens::gui
