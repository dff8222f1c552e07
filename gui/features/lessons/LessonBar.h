#pragma once

#include <QFrame>

class QLabel;
class QLineEdit;
class QPushButton;

namespace tracklens::gui {

class LessonRunner;
class Player;

/// The text of a lesson's step, above the views. It is hidden outside a lesson.
class LessonBar : public QFrame {
public:
    LessonBar(LessonRunner& runner, Player& player);

    /// Offers this at the lesson's end in place of leaving; an empty function offers nothing.
    void setSequel(std::function<void()> start);

private:
    void showStep();
    void showProgress();
    void goOn();

    LessonRunner& m_runner;
    std::function<void()> m_sequel;
    QLabel* m_title;
    QLabel* m_place;
    QLabel* m_text;
    QLabel* m_task;
    QLabel* m_done;
    QLineEdit* m_answer;
    QPushButton* m_back;
    QPushButton* m_next;
};

/// One line that offers the first lesson. It deletes itself when it is answered.
QWidget* makeLessonOffer(const std::function<void()>& start);

} // namespace tracklens::gui
