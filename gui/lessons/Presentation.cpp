#include "gui/lessons/Presentation.h"

#include "gui/MainWindow.h"

#include <QApplication>
#include <QHeaderView>
#include <QTabWidget>
#include <QTableView>
#include <QToolBar>

namespace tracklens {
namespace {

void setApplicationFont(const QFont& font) {
    QApplication::setFont(font);
    // Widgets under a style sheet take a new font only when that is applied again.
    qApp->setStyleSheet(qApp->styleSheet());
}

/// Scales the sizes that panels work out from the font when they are made.
void scaleFixedSizes(QWidget& window, double factor) {
    const auto scaled = [factor](int size) { return static_cast<int>(std::lround(size * factor)); };
    for (QWidget* widget : window.findChildren<QWidget*>()) {
        if (auto* table = qobject_cast<QTableView*>(widget)) {
            table->verticalHeader()->setDefaultSectionSize(scaled(table->verticalHeader()->defaultSectionSize()));
            for (int column = 0; column < table->horizontalHeader()->count(); ++column)
                table->setColumnWidth(column, scaled(table->columnWidth(column)));
        }
        if (qobject_cast<QHeaderView*>(widget))
            continue;
        if (widget->minimumWidth() == widget->maximumWidth())
            widget->setFixedWidth(scaled(widget->minimumWidth()));
        if (widget->minimumHeight() == widget->maximumHeight())
            widget->setFixedHeight(scaled(widget->minimumHeight()));
    }
}

} // namespace

Presentation::Presentation(MainWindow& window) : QObject(&window), m_window(window) {
    window.scene().setFinish([this](Scene& scene) { thicken(scene); });
}

Presentation::~Presentation() {
    if (m_usualFont)
        QApplication::setFont(*m_usualFont);
}

void Presentation::setOn(bool on) {
    if (on == isOn())
        return;
    const QFont before = QApplication::font();
    QFont font = m_usualFont.value_or(before);
    if (on) // as large as still leaves the views most of the window
        font.setPointSizeF(font.pointSizeF() * std::clamp(m_window.height() / 600.0, 1.35, 1.8));
    m_usualFont = on ? std::optional(before) : std::nullopt;
    const QSize size = m_window.size();
    const double factor = font.pointSizeF() / before.pointSizeF();
    scaleFixedSizes(m_window, factor);
    m_window.toolBar().setIconSize(on ? QSize(22, 22) : QSize(16, 16));
    m_window.tabs().setMinimumWidth(on ? 300 : 0); // the widest tab gives way, not the docks
    setApplicationFont(font);
    m_window.resize(size);
    m_window.fitDocks();
    m_window.scene().rebuildScene();
    m_window.scene().rebuildHighlight();
}

void Presentation::thicken(Scene& scene) const {
    if (!isOn())
        return;
    for (std::shared_ptr<const Collection>& collection : scene.collections) {
        if (collection->shape == Shape::Triangles || collection->name.starts_with("detector"))
            continue;
        const auto thick = std::make_shared<Collection>(*collection);
        // Thousands of thick lines would be one blot.
        if (collection->shape == Shape::Lines)
            thick->size += collection->count() > 20'000 ? 0.6F : 1.5F;
        else
            thick->size *= 1.5F;
        collection = thick;
    }
}

} // namespace tracklens
