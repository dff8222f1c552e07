#include "tests/soak/Hands.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QApplication>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPointer>
#include <QSpinBox>
#include <QStyle>
#include <QTest>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTimer>
#include <QWheelEvent>

namespace tracklens::test {
namespace {

/// A larger export only takes longer.
constexpr int mostPixels = 600;
constexpr int handleWidth = 11; // pixels, of a slider

} // namespace

void idle(int milliseconds) {
    QEventLoop loop;
    QTimer::singleShot(milliseconds, &loop, &QEventLoop::quit);
    loop.exec();
    QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
}

bool Hands::isControl(const QWidget& widget) {
    if (!widget.isEnabled() || widget.window()->windowType() == Qt::Popup)
        return false;
    if (qobject_cast<const QComboBox*>(&widget) || qobject_cast<const QAbstractSpinBox*>(&widget) ||
        qobject_cast<const QLineEdit*>(&widget) || qobject_cast<const QAbstractItemView*>(&widget) ||
        qobject_cast<const QTextBrowser*>(&widget) || qobject_cast<const QTabBar*>(&widget))
        return true;
    if (const auto* label = qobject_cast<const QLabel*>(&widget))
        return label->text().contains("href");
    return !widget.findChild<QWidget*>() && !widget.objectName().startsWith("qt_") &&
           !widget.inherits("QToolBarSeparator");
}

void Hands::work(QWidget& control) {
    if (auto* button = qobject_cast<QAbstractButton*>(&control)) {
        QTest::mouseClick(button, Qt::LeftButton, {}, {std::min(8, button->width() / 2), button->height() / 2});
    } else if (auto* slider = qobject_cast<QSlider*>(&control)) {
        drag(*slider);
    } else if (auto* combo = qobject_cast<QComboBox*>(&control); combo && combo->count() > 0) {
        // By the keys, which pass over disabled items as a user must.
        const Qt::Key key = oneOf<Qt::Key>({Qt::Key_Up, Qt::Key_Down, Qt::Key_Down, Qt::Key_Home, Qt::Key_End});
        const QPointer alive(combo);
        for (int presses = 1 + below(3); presses > 0 && alive; --presses)
            QTest::keyClick(combo, key);
    } else if (auto* box = qobject_cast<QAbstractSpinBox*>(&control)) {
        spin(*box);
    } else if (qobject_cast<QLineEdit*>(&control)) {
        type(control);
    } else if (auto* browser = qobject_cast<QTextBrowser*>(&control)) {
        followLink(*browser);
    } else {
        gesture(control);
    }
}

void Hands::drag(QSlider& slider) {
    const QPointer alive(&slider);
    const auto pointAt = [&](int value) {
        return QPoint(
            QStyle::sliderPositionFromValue(slider.minimum(), slider.maximum(), value, slider.width() - handleWidth) +
                handleWidth / 2,
            slider.height() / 2);
    };
    QTest::mousePress(&slider, Qt::LeftButton, {}, pointAt(slider.value()));
    for (int moves = 1 + below(4); moves > 0 && alive; --moves) {
        const int anywhere = slider.minimum() + below(slider.maximum() - slider.minimum() + 1);
        const int near = slider.value() + (anywhere - slider.value()) / 8;
        slider.setSliderPosition(oneOf<int>({slider.minimum(), slider.maximum(), anywhere, near}));
        idle(below(20));
    }
    if (alive)
        QTest::mouseRelease(&slider, Qt::LeftButton, {}, pointAt(slider.value()));
}

void Hands::spin(QAbstractSpinBox& box) {
    if (auto* whole = qobject_cast<QSpinBox*>(&box); whole && whole->suffix().contains("pixels"))
        whole->setValue(whole->minimum() + below(mostPixels));
    else if (chance(0.3))
        type(box);
    else if (chance(0.3))
        box.setProperty("value", box.property(chance(0.5) ? "minimum" : "maximum"));
    else
        box.stepBy(below(7) - 3);
}

void Hands::type(QWidget& field) {
    static const QStringList texts =
        QString(";;0;1;3;-1;0.5;0.05;12;1e9;1e-9;nan;inf;1,5;1, 2;pt > 2;|eta| < 1;quality >= tight;pt >;z0;bpix;"
                "<b>x</b>;=1+1;%1 %n;99999999999999999999")
            .split(u';');
    const QPointer alive(&field);
    QTest::keyClick(&field, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(&field, Qt::Key_Backspace);
    for (const QChar letter : oneOf(texts)) {
        if (alive)
            QTest::keyClick(&field, letter.toLatin1());
    }
    if (alive)
        QTest::keyClick(&field, Qt::Key_Return);
}

void Hands::followLink(QTextBrowser& browser) {
    QList<int> links;
    for (QTextBlock block = browser.document()->begin(); block.isValid(); block = block.next()) {
        for (auto part = block.begin(); !part.atEnd(); ++part) {
            if (part.fragment().charFormat().isAnchor())
                links << part.fragment().position() + 1;
        }
    }
    if (links.isEmpty() || browser.openExternalLinks())
        return;
    QTextCursor cursor(browser.document());
    cursor.setPosition(oneOf(links));
    browser.setTextCursor(cursor);
    QTest::mouseClick(browser.viewport(), Qt::LeftButton, {}, browser.cursorRect(cursor).center());
}

void Hands::gesture(QWidget& widget) {
    const auto* area = qobject_cast<QAbstractScrollArea*>(&widget);
    const QPointer<QWidget> surface(area ? area->viewport() : &widget);
    const QSize size = surface->size().expandedTo({1, 1});
    // The sum of two draws favours the middle, where a view has most to pick.
    const auto along = [this](int length) { return (below(length) + below(length)) / 2; };
    const QPoint at{along(size.width()), along(size.height())};
    const int kind = below(10);
    if (kind < 4) {
        QTest::mouseMove(surface, at);
        QTest::mouseClick(surface, Qt::LeftButton, kind == 0 ? Qt::ControlModifier : Qt::NoModifier, at);
    } else if (kind < 7) {
        const Qt::MouseButton button = kind == 4 ? Qt::RightButton : Qt::LeftButton;
        const QPoint to{below(2 * size.width()) - size.width() / 2, below(2 * size.height()) - size.height() / 2};
        QTest::mousePress(surface, button, {}, at);
        if (surface)
            QTest::mouseMove(surface, to);
        if (surface)
            QTest::mouseRelease(surface, button, {}, to);
    } else if (kind == 7) {
        QWheelEvent wheel(at, surface->mapToGlobal(at), {}, {0, 120 * oneOf<int>({-60, -3, -1, 1, 3, 60})}, {}, {},
                          Qt::NoScrollPhase, false);
        QApplication::sendEvent(surface, &wheel);
    } else if (kind == 8) {
        QTest::mouseDClick(surface, Qt::LeftButton, {}, at);
    } else {
        QTest::keyClick(&widget, oneOf<Qt::Key>({Qt::Key_Left, Qt::Key_Right, Qt::Key_Up, Qt::Key_Down, Qt::Key_End,
                                                 Qt::Key_Space, Qt::Key_Plus, Qt::Key_Minus}));
    }
}

} // namespace tracklens::test
