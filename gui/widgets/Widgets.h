#pragma once

// Small widgets that several panels use.

#include <QLabel>
#include <QSlider>
#include <QToolButton>
#include <QVBoxLayout>

class QComboBox;
class QMenu;
class QScrollArea;
class QSplitter;

namespace tracklens::gui {

/// Shows its text as it is, even if that looks like markup.
QLabel* makeLabel(const QString& text = {}, const char* tone = "");

/// `title` is what a screen reader says.
QComboBox* makeComboBox(const QString& name, const QString& title, const QStringList& items = {});

/// Scrolls `content` up and down only.
QScrollArea* makeScrollArea(QWidget* content);

QSplitter* makeSplitter(const char* name, Qt::Orientation orientation, QWidget* first, QWidget* second);

/// A menu's text without "&" or "…".
QString plainName(const QString& text);
/// Its object name is its plainName().
QAction* addNamedAction(QMenu& menu, const QString& text, const QKeySequence& keys, const std::function<void()>& act);

/// Lets the wheel and the page keys scroll the panel that a field is in, and not change the field by accident.
void ignoreWheel(QWidget* widget);

/// Empty if the user cancels.
QString askForNewFile(QWidget* parent, const QString& title, const QString& suggestion, const QString& description);

/// Gives the widgets the places and sizes that they would otherwise get in the next rounds of the event loop.
void finishLayouts();

/// A button with an arrow that shows whether it is checked. `role` is "section" or "disclosure".
QToolButton* makeDisclosure(const QString& text, const char* role);

/// A heading that folds away what is below it.
class Section : public QWidget {
public:
    Section(const QString& title, bool open);

    QToolButton* header() const { return m_header; }
    QVBoxLayout* body() const { return m_body; }

private:
    QToolButton* m_header;
    QVBoxLayout* m_body;
};

} // namespace tracklens::gui
