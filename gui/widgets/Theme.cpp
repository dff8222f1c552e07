#include "gui/widgets/Theme.h"

#include <QApplication>
#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QProxyStyle>
#include <QSvgRenderer>
#include <QToolButton>

namespace tracklens::gui {
namespace {

const Theme* applied = nullptr;

constexpr auto styleSheet = R"(
QToolTip { background: @raised; color: @text; border: 1px solid @border; padding: 4px; }
QMenuBar { background: @window; }
QMenuBar::item { padding: 5px 8px; }
QMenuBar::item:selected { background: @selected; }
QMenu { background: @raised; border: 1px solid @muted; padding: 3px; }
QMenu::item:selected { background: @selected; }
QMenu::separator { background: @border; height: 1px; margin: 3px 6px; }
QComboBox QAbstractItemView { border: 1px solid @muted; }
QToolBar { border: none; border-bottom: 1px solid @border; padding: 3px 6px; spacing: 3px; background: @window; }
QToolBar::separator { background: @border; width: 1px; margin: 4px 6px; }
QStatusBar { border-top: 1px solid @border; }
QStatusBar::item { border: none; }
QMainWindow::separator, QSplitter::handle { background: @border; width: 1px; height: 1px; }
QToolButton { border: 1px solid transparent; border-radius: 4px; padding: 3px; background: transparent; }
QToolButton#qt_toolbar_ext_button { padding: 0; background: @selected; }
QToolButton:hover { background: @raised; }
QToolButton:focus { border-color: @accent; }
QToolButton:checked { background: @selected; }
QToolButton:checked:disabled { background: transparent; }
QToolButton::menu-indicator { image: none; }
QToolButton[role="section"] { font-weight: bold; background: @raised; padding: 4px; }
QToolButton[role="disclosure"] { background: transparent; padding: 1px; }
QToolButton[role="workspace"] { padding: 1px 10px; }
QToolButton[tone="muted"] { color: @muted; }
QPushButton { background: @raised; border: 1px solid @border; border-radius: 4px; padding: 4px 12px; }
QPushButton:hover, QPushButton:default, QPushButton:focus { border-color: @accent; }
QLineEdit, QComboBox, QAbstractSpinBox { background: @base; border: 1px solid @border; border-radius: 4px;
                                         padding: 2px 5px; }
QLineEdit:focus, QComboBox:focus, QAbstractSpinBox:focus { border-color: @accent; }
QLineEdit[tone="bad"] { border-color: @bad; }
QComboBox::drop-down { border: none; width: 18px; }
QComboBox::down-arrow { image: url(:/icons/combo-arrow.svg); width: 12px; height: 12px; }
/* Keep the buttons: without them, a styled spin box leaves its text one pixel. */
QAbstractSpinBox::up-button, QAbstractSpinBox::down-button { border: none; width: 16px; }
QAbstractSpinBox::up-arrow { image: url(:/icons/spin-up.svg); width: 10px; height: 10px; }
QAbstractSpinBox::down-arrow { image: url(:/icons/combo-arrow.svg); width: 10px; height: 10px; }
QCheckBox::indicator, QAbstractItemView::indicator { width: 12px; height: 12px; border: 1px solid @muted;
                                                     border-radius: 3px; background: @base; }
QCheckBox::indicator:checked, QAbstractItemView::indicator:checked { background: @accent; border-color: @accent;
                                                                     image: url(:/icons/tick.svg); }
QAbstractItemView::indicator:indeterminate { background: @selected; border-color: @accent; }
QCheckBox::indicator:focus { border-color: @text; }
QCheckBox::indicator:disabled { background: @raised; border-color: @border; }
QSlider { min-height: 16px; }
QSlider::groove:horizontal { height: 3px; background: @border; border-radius: 1px; }
QSlider::sub-page:horizontal { background: @accent; border-radius: 1px; }
QSlider::handle:horizontal { background: @accent; width: 11px; margin: -4px 0; border-radius: 5px; }
QSlider::handle:horizontal:hover, QSlider::handle:horizontal:focus { background: @text; }
QSlider[tone="changed"]::sub-page:horizontal, QSlider[tone="changed"]::handle:horizontal { background: @changed; }
QSlider::sub-page:horizontal:disabled, QSlider::handle:horizontal:disabled { background: @border; }
QScrollBar { background: transparent; border: none; }
QScrollBar:vertical { width: 10px; }
QScrollBar:horizontal { height: 10px; }
QScrollBar::handle { background: @handle; border-radius: 3px; margin: 2px; }
QScrollBar::handle:vertical { min-height: 24px; }
QScrollBar::handle:horizontal { min-width: 24px; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
QTabWidget::pane { border: none; border-top: 1px solid @border; }
QTabBar::tab { padding: 5px 11px; color: @muted; border-bottom: 2px solid transparent; }
QTabBar::tab:hover { color: @text; }
QTabBar::tab:selected { color: @text; border-bottom-color: @accent; }
QTableView { border: none; gridline-color: @border; }
QHeaderView::section { background: @window; color: @muted; border: none; border-bottom: 1px solid @border;
                       padding: 4px 6px 2px 6px; }
QHeaderView::up-arrow, QHeaderView::down-arrow { subcontrol-position: top center; width: 8px; height: 8px; top: -4px; }
QHeaderView::up-arrow { image: url(:/icons/sort-descending.svg); }
QHeaderView::down-arrow { image: url(:/icons/sort-ascending.svg); }
QFrame[role="message"] { background: @raised; border-left: 3px solid @bad; }
QFrame[role="findings"] { background: @base; border-left: 3px solid @changed; border-bottom: 1px solid @border; }
QFrame[role="lesson"] { background: @base; border-left: 3px solid @accent; border-bottom: 1px solid @border; }
QFrame[role="spotlight"] { border-bottom: 1px solid @border; }
QLabel[role="title"] { font-weight: bold; }
QLabel[tone="muted"] { color: @muted; }
QLabel[tone="good"] { color: @good; }
QLabel[tone="bad"] { color: @bad; }
QLabel[tone="changed"], QCheckBox[tone="changed"], QToolButton[tone="changed"] { color: @changed; }
)";

class Style : public QProxyStyle {
public:
    Style() : QProxyStyle("Fusion") {}

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* data) const override {
        if (hint == SH_Slider_AbsoluteSetButtons)
            return Qt::LeftButton;
        if (hint == SH_DialogButtonBox_ButtonsHaveIcons || hint == SH_ComboBox_Popup || hint == SH_EtchDisabledText)
            return 0;
        return QProxyStyle::styleHint(hint, option, widget, data);
    }
};

class ThemedIconEngine : public QIconEngine {
public:
    explicit ThemedIconEngine(const QString& name) {
        QFile file(":/icons/" + name + ".svg");
        if (file.open(QIODevice::ReadOnly))
            m_svg = file.readAll();
    }

    void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State) override {
        const QByteArray colour = Theme::current().text.name().toLatin1();
        painter->save();
        painter->setOpacity(mode == QIcon::Disabled ? 0.3 : 0.9);
        QSvgRenderer(QByteArray(m_svg).replace("currentColor", colour)).render(painter, rect);
        painter->restore();
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        if (size.isEmpty())
            return {};
        QPixmap pixmap(size);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        paint(&painter, pixmap.rect(), mode, state);
        return pixmap;
    }

    QIconEngine* clone() const override { return new ThemedIconEngine(*this); }

private:
    QByteArray m_svg;
};

QColor blend(const QColor& from, const QColor& to, float fraction) {
    return QColor::fromRgbF(std::lerp(from.redF(), to.redF(), fraction),
                            std::lerp(from.greenF(), to.greenF(), fraction),
                            std::lerp(from.blueF(), to.blueF(), fraction));
}

} // namespace

const Theme& Theme::dark() {
    static const Theme theme{0x171c24, 0x11151c, 0x232a35, 0x303947, 0xdde3ec,        0x909bab,
                             0x4c9be8, 0xf2b134, 0x3fc99a, 0xff8562, &Palette::dark()};
    return theme;
}

const Theme& Theme::light() {
    static const Theme theme{0xf4f6f9, 0xffffff, 0xe4e8ee, 0xccd3dd, 0x1d2530,         0x5a6575,
                             0x1a6fc4, 0xa85f00, 0x00785a, 0xbf3f00, &Palette::light()};
    return theme;
}

const Theme& Theme::current() {
    return applied ? *applied : dark();
}

void Theme::apply() const {
    if (applied == this)
        return;
    if (!applied)
        QApplication::setStyle(new Style);
    applied = this;
    const QColor selected = blend(window, accent, 0.3F);
    QPalette palette(raised, window);
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::HighlightedText}) {
        palette.setColor(role, text);
        palette.setColor(QPalette::Disabled, role, blend(window, muted, 0.7F));
    }
    palette.setColor(QPalette::Base, base);
    palette.setColor(QPalette::AlternateBase, blend(base, window, 0.7F));
    palette.setColor(QPalette::Highlight, selected);
    palette.setColor(QPalette::Link, accent);
    palette.setColor(QPalette::Accent, accent);
    palette.setColor(QPalette::PlaceholderText, muted);
    QApplication::setPalette(palette);

    QString sheet = styleSheet;
    const std::pair<const char*, QColor> colours[]{
        {"@window", window}, {"@base", base},   {"@raised", raised},     {"@border", border},
        {"@text", text},     {"@muted", muted}, {"@accent", accent},     {"@changed", changed},
        {"@good", good},     {"@bad", bad},     {"@selected", selected}, {"@handle", blend(border, muted, 0.3F)}};
    for (const auto& [name, colour] : colours)
        sheet.replace(name, colour.name());
    qApp->setStyleSheet(sheet);
}

QIcon themedIcon(const QString& name) {
    return QIcon(new ThemedIconEngine(name));
}

QToolButton* makeIconButton(const QString& icon, const QString& toolTip, const QString& objectName) {
    auto* button = new QToolButton;
    button->setIcon(themedIcon(icon));
    button->setToolTip(toolTip);
    button->setAccessibleName(toolTip);
    button->setObjectName(objectName);
    return button;
}

void setTone(QWidget* widget, const char* tone) {
    if (widget->property("tone").toString() == tone)
        return;
    widget->setProperty("tone", QString(tone));
    widget->style()->unpolish(widget);
    widget->style()->polish(widget);
    widget->update();
}

} // namespace tracklens::gui
