#include "gui/widgets/Widgets.h"

#include "gui/widgets/Theme.h"

#include <QComboBox>
#include <QCoreApplication>
#include <QFileDialog>
#include <QKeyEvent>
#include <QMenu>
#include <QScrollArea>
#include <QSplitter>

namespace tracklens::gui {
namespace {

class WheelFilter : public QObject {
public:
    using QObject::QObject;

    bool eventFilter(QObject*, QEvent* event) override {
        // A presenter's remote control sends Page Up and Page Down.
        const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
        if (event->type() != QEvent::Wheel && key != Qt::Key_PageUp && key != Qt::Key_PageDown)
            return false;
        event->ignore();
        return true;
    }
};

} // namespace

QLabel* makeLabel(const QString& text, const char* tone) {
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setProperty("tone", QString(tone));
    return label;
}

QComboBox* makeComboBox(const QString& name, const QString& title, const QStringList& items) {
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->setAccessibleName(title);
    box->addItems(items);
    return box;
}

QScrollArea* makeScrollArea(QWidget* content) {
    auto* area = new QScrollArea;
    area->setWidget(content);
    area->setWidgetResizable(true);
    area->setFrameShape(QFrame::NoFrame);
    area->setFocusPolicy(Qt::NoFocus);
    return area;
}

QSplitter* makeSplitter(const char* name, Qt::Orientation orientation, QWidget* first, QWidget* second) {
    auto* splitter = new QSplitter(orientation);
    splitter->setObjectName(name);
    splitter->setChildrenCollapsible(false);
    splitter->setHandleWidth(1);
    splitter->addWidget(first);
    splitter->addWidget(second);
    return splitter;
}

QString plainName(const QString& text) {
    return QString(text).remove(u'&').remove(u'…');
}

QAction* addNamedAction(QMenu& menu, const QString& text, const QKeySequence& keys, const std::function<void()>& act) {
    QAction* action = menu.addAction(text, keys, act);
    action->setObjectName(plainName(text));
    return action;
}

void ignoreWheel(QWidget* widget) {
    widget->setFocusPolicy(Qt::StrongFocus);
    widget->installEventFilter(new WheelFilter(widget));
}

QString askForNewFile(QWidget* parent, const QString& title, const QString& suggestion, const QString& description) {
    const QString suffix = QFileInfo(suggestion).suffix();
    QFileDialog dialog(parent, title, {}, description + " (*." + suffix + ")");
    dialog.setAcceptMode(QFileDialog::AcceptSave);
    dialog.setDefaultSuffix(suffix);
    dialog.selectFile(suggestion);
    return dialog.exec() == QDialog::Accepted ? dialog.selectedFiles().front() : QString();
}

void finishLayouts() {
    // A request goes up one level of nesting at a time.
    for (int level = 0; level < 4; ++level)
        QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
}

QToolButton* makeDisclosure(const QString& text, const char* role) {
    auto* button = new QToolButton;
    button->setText(text);
    button->setProperty("role", role);
    button->setCheckable(true);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->setIcon(themedIcon("next"));
    button->setIconSize({12, 12});
    QObject::connect(button, &QToolButton::toggled, button,
                     [button](bool open) { button->setIcon(themedIcon(open ? "open-section" : "next")); });
    return button;
}

Section::Section(const QString& title, bool open) : m_header(makeDisclosure(title, "section")) {
    auto* content = new QWidget;
    m_body = new QVBoxLayout(content);
    m_body->setContentsMargins(4, 5, 0, 5);
    m_body->setSpacing(4);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_header);
    layout->addWidget(content);
    m_header->setObjectName("section " + title);
    m_header->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    m_header->setChecked(open);
    content->setVisible(open);
    connect(m_header, &QToolButton::toggled, content, &QWidget::setVisible);
}

} // namespace tracklens::gui
