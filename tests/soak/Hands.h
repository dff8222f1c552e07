#pragma once

#include <QList>
#include <QRandomGenerator>

class QAbstractSpinBox;
class QSlider;
class QTextBrowser;
class QWidget;

namespace tracklens::test {

/// Does something at random to a widget, knowing only which of Qt's classes it belongs to.
class Hands {
public:
    explicit Hands(quint32 seed) : m_random(seed) {}

    /// Whether a user can do anything with it: one of Qt's controls, or a widget that paints itself.
    static bool isControl(const QWidget& widget);
    void work(QWidget& control);

    int below(qsizetype count) { return m_random.bounded(static_cast<int>(count)); }
    bool chance(double probability) { return m_random.generateDouble() < probability; }
    template <class Item>
    Item oneOf(const QList<Item>& items) {
        return items[below(items.size())];
    }

private:
    void drag(QSlider& slider);
    void spin(QAbstractSpinBox& box);
    void type(QWidget& field);
    void followLink(QTextBrowser& browser);
    void gesture(QWidget& widget);

    QRandomGenerator m_random;
};

/// Handles events for so long.
void idle(int milliseconds);

} // namespace tracklens::test
