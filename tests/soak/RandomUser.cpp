#include "tests/soak/RandomUser.h"

#include "gui/widgets/Widgets.h"

#include <QApplication>
#include <QDialogButtonBox>
#include <QDirIterator>
#include <QDockWidget>
#include <QFileDialog>
#include <QLineEdit>
#include <QMenu>
#include <QRegularExpression>
#include <QStackedWidget>
#include <QTabWidget>
#include <QTimer>
#include <QToolBar>

namespace tracklens::test {

using namespace gui;
namespace {

QString nameOf(const QObject& object) {
    QString name = object.objectName();
    if (name.isEmpty() && (object.inherits("QAction") || object.inherits("QAbstractButton")))
        name = object.property("text").toString();
    return QString(object.metaObject()->className()) + " " + name;
}

bool isUsable(const QAction* action) {
    return action->isEnabled() && action->isVisible() && !action->isSeparator() && !action->menu() &&
           !action->text().isEmpty();
}

/// The dock, tab or toolbar that a control is in.
QWidget* panelOf(QWidget* widget) {
    while (!widget->isWindow() && !qobject_cast<QDockWidget*>(widget) && !qobject_cast<QToolBar*>(widget) &&
           !qobject_cast<QStackedWidget*>(widget->parentWidget()))
        widget = widget->parentWidget();
    return widget;
}

/// Goes to the tab and unfolds the section that hold the control. A panel that is shown may replace its controls.
void reveal(const QPointer<QWidget>& control) {
    for (QWidget* inner = control; control && !inner->isWindow() && !control->isVisible();) {
        QWidget* outer = inner->parentWidget();
        if (auto* section = dynamic_cast<Section*>(outer)) {
            section->header()->setChecked(true);
        } else if (auto* tabs = qobject_cast<QTabWidget*>(outer->parent()); tabs && tabs->indexOf(inner) >= 0) {
            tabs->setCurrentWidget(inner);
            tabs->show();
        }
        inner = outer;
    }
}

} // namespace

RandomUser::RandomUser(quint32 seed, const QDir& folder, std::FILE* journal)
    : m_hands(seed), m_folder(folder), m_journal(journal) {
    watchDialogs();
}

bool RandomUser::isInDialog() {
    return QApplication::activePopupWidget() || QApplication::activeModalWidget();
}

template <class Object>
Object* RandomUser::choose(const QList<Object*>& objects) {
    Object* chosen = m_hands.oneOf(objects);
    for (int draws = m_hands.below(4); draws > 0; --draws) {
        if (Object* other = m_hands.oneOf(objects); m_uses[nameOf(*other)] < m_uses[nameOf(*chosen)])
            chosen = other;
    }
    return chosen;
}

void RandomUser::record(const QObject& object) {
    ++m_uses[nameOf(object)];
    std::fprintf(m_journal, "%s\n", qPrintable(nameOf(object)));
    std::fflush(m_journal);
}

void RandomUser::step(QWidget& window) {
    if (!window.isVisible())
        window.show(); // the user chose Quit
    if (!isInDialog() && m_hands.chance(0.25))
        triggerAction(window.findChildren<QAction*>());
    else if (!isInDialog())
        workControl(window);
    // Mostly the next step comes while the work of this one is under way.
    idle(m_hands.chance(0.1) ? m_hands.below(500) : m_hands.below(30));
}

void RandomUser::triggerAction(const QList<QAction*>& actions) {
    QList<QAction*> usable;
    std::ranges::copy_if(actions, std::back_inserter(usable), isUsable);
    if (usable.isEmpty())
        return;
    for (const QAction* action : usable)
        m_uses[nameOf(*action)] += 0;
    QAction* action = choose(usable);
    record(*action);
    action->trigger();
}

void RandomUser::workControl(QWidget& root) {
    QList<QWidget*> panels;
    QMultiHash<QWidget*, QWidget*> controls;
    for (QWidget* widget : root.findChildren<QWidget*>()) {
        if (!Hands::isControl(*widget))
            continue;
        m_uses[nameOf(*widget)] += 0;
        QWidget* panel = panelOf(widget);
        // A panel's chance grows as the logarithm of its number of controls.
        if (std::has_single_bit(static_cast<std::size_t>(controls.count(panel) + 1)))
            panels << panel;
        controls.insert(panel, widget);
    }
    for (int tries = 0; tries < 30 && !panels.isEmpty(); ++tries) {
        if (!controls.contains(m_panel) || m_hands.chance(0.25))
            m_panel = m_hands.oneOf(panels);
        const QPointer control(choose(controls.values(m_panel)));
        const QPointer panel = m_panel;
        reveal(control);
        if (control && control->isVisible() && control->isEnabled()) {
            record(*control);
            m_hands.work(*control);
            return;
        }
        if (!panel || panel->isVisible()) // showing a panel may have rebuilt its controls
            return;
    }
}

void RandomUser::stopEverything(QWidget& window) {
    static const QRegularExpression stops("^&?(Stop|Pause)");
    for (QAbstractButton* button : window.findChildren<QAbstractButton*>()) {
        if (button->text().contains(stops))
            button->click();
    }
    for (QAction* action : window.findChildren<QAction*>()) {
        if (action->text().contains(stops))
            action->trigger();
    }
}

void RandomUser::watchDialogs() {
    // Not a repeating timer, which would be silent inside a dialog that this call opens.
    QTimer::singleShot(25, this, &RandomUser::watchDialogs);
    if (QWidget* popup = QApplication::activePopupWidget()) {
        popup->close();
        triggerAction(popup->actions());
        return;
    }
    QWidget* dialog = QApplication::activeModalWidget();
    if (!dialog)
        return;
    const auto* box = dialog->findChild<QDialogButtonBox*>();
    if (auto* files = qobject_cast<QFileDialog*>(dialog))
        answer(*files);
    else if (m_hands.chance(0.7))
        workControl(*dialog);
    else if (box && !box->buttons().isEmpty() && m_hands.chance(0.9))
        m_hands.oneOf(box->buttons())->click();
    else
        dialog->close();
}

QString RandomUser::fileToOpen(const QFileDialog& dialog) {
    const QStringList patterns = dialog.selectedNameFilter().section(u'(', -1).chopped(1).split(u' ');
    QStringList files{m_folder.filePath("no such file")};
    for (QDirIterator found(m_folder.path(), m_hands.chance(0.8) ? patterns : QStringList(), QDir::Files,
                            QDirIterator::Subdirectories);
         found.hasNext();)
        files << found.next();
    files.sort();
    return m_hands.oneOf(files);
}

void RandomUser::answer(QFileDialog& dialog) {
    if (m_hands.chance(0.15)) {
        dialog.reject();
        return;
    }
    QString path;
    if (dialog.fileMode() == QFileDialog::Directory)
        path = m_folder.filePath(m_hands.oneOf(m_folder.entryList(QDir::Dirs | QDir::NoDotAndDotDot)));
    else if (dialog.acceptMode() == QFileDialog::AcceptOpen)
        path = fileToOpen(dialog);
    else
        path = m_folder.filePath(m_hands.oneOf<QString>({"a.", "b <i> & c.", "no such folder/d."}) +
                                 QFileInfo(dialog.selectedFiles().value(0)).suffix());
    std::fprintf(m_journal, "  %s: %s\n", qPrintable(dialog.windowTitle()), qPrintable(path));
    dialog.findChild<QLineEdit*>("fileNameEdit")->setText(path);
    static_cast<QDialog&>(dialog).accept();
}

} // namespace tracklens::test
