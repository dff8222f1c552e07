#include "tests/gui/TestWindow.h"

#include "gui/widgets/Widgets.h"

#include <QAbstractItemView>
#include <QApplication>
#include <QComboBox>
#include <QFileDialog>
#include <QLineEdit>
#include <QMessageBox>
#include <QProgressDialog>
#include <QScrollArea>
#include <QSettings>
#include <QTextBrowser>

namespace tracklens::test {
namespace {

QPoint pointOn(const QSlider& slider, double fraction) {
    constexpr int handle = 11;
    return {static_cast<int>(std::lround(handle / 2.0 + fraction * (slider.width() - handle))), slider.height() / 2};
}

QPoint handleOf(const QSlider& slider) {
    return pointOn(slider, static_cast<double>(slider.value()) / slider.maximum());
}

} // namespace

void require(bool holds, const QString& otherwise) {
    if (!holds)
        throw Error(otherwise.toStdString());
}

bool waitUntil(const std::function<bool()>& condition) {
    const QDeadlineTimer deadline(120'000);
    QTimer waker;
    waker.start(20);
    QApplication::processEvents();
    while (!condition() && !deadline.hasExpired())
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    return condition();
}

QByteArray contentOf(const QString& file) {
    QFile input(file);
    require(input.open(QIODevice::ReadOnly), file + " was not written");
    return input.readAll();
}

void writeFile(const QString& file, const QByteArray& content) {
    QFile output(file);
    require(output.open(QIODevice::WriteOnly) && output.write(content) == content.size(), "cannot write " + file);
}

TestWindow::TestWindow(const std::filesystem::path& input, const CommonOptions& options) : MainWindow(options) {
    QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    QApplication::setOrganizationName("TrackLens");
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, path("settings"));
    connect(&m_dialogWatch, &QTimer::timeout, this, [this] {
        auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
        // Where a test has two windows, each answers only its own dialogs.
        for (QObject* owner = dialog; owner; owner = owner->parent()) {
            if (owner != this && dynamic_cast<TestWindow*>(owner))
                return;
        }
        if (m_handlers.empty() && qobject_cast<QProgressDialog*>(dialog))
            return;
        if (dialog && m_handlers.empty()) {
            QTest::qFail(qPrintable("an unexpected dialog: " + dialog->windowTitle()), __FILE__, __LINE__);
            dialog->reject();
        } else if (dialog) {
            const auto handle = std::move(m_handlers.front());
            m_handlers.pop_front();
            handle(*dialog);
        }
    });
    m_dialogWatch.start(50);
    shell().setDarkTheme(true);
    setGeometry(0, 0, 1366, 768);
    shell().panels().resetLayout();
    show();
    require(QTest::qWaitForWindowExposed(this, 120'000), "the window did not appear");
    if (!input.empty())
        state().open({{input}});
    settle();
}

void TestWindow::settle() {
    require(waitUntil([this] { return isSettled(); }), "the window did not settle");
    QApplication::processEvents(); // paints
}

void TestWindow::settleFigures() {
    require(waitUntil([this] { return isSettled(Need::Figures); }), "the figures did not settle");
    settle();
}

void TestWindow::open(const std::vector<std::filesystem::path>& paths) {
    files().open(paths);
    settle();
}

void TestWindow::saveSessionAs(const QString& file) {
    onFileDialog(file);
    trigger("Save the session as");
}

QWidget& TestWindow::reach(const QString& name) {
    QWidget& widget = find(name);
    for (int tab = 0; tab < tabs().count() && tabs().isHidden(); ++tab) {
        if (tabs().widget(tab)->isAncestorOf(&widget))
            shell().panels().showTab(tabs().widget(tab)->objectName());
    }
    for (QWidget* parent = widget.parentWidget(); parent; parent = parent->parentWidget()) {
        if (auto* section = dynamic_cast<Section*>(parent);
            section && !widget.isVisible() && !section->header()->isChecked())
            QTest::mouseClick(section->header(), Qt::LeftButton);
        if (auto* area = qobject_cast<QScrollArea*>(parent)) {
            settle();
            area->ensureWidgetVisible(&widget);
        }
    }
    require(widget.isVisible() && widget.isEnabled(), name + " cannot be used");
    return widget;
}

void TestWindow::click(const QString& button) {
    QWidget& widget = reach(button);
    QTest::mouseClick(&widget, Qt::LeftButton, {}, {8, widget.height() / 2});
    settle();
}

void TestWindow::type(const QString& field, const QString& text) {
    QWidget& widget = reach(field);
    QTest::keyClick(&widget, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClick(&widget, Qt::Key_Backspace);
    QTest::keyClicks(&widget, text);
    QTest::keyClick(&widget, Qt::Key_Return);
    settle();
}

void TestWindow::choose(const QString& comboBox, const QString& item) {
    auto& combo = static_cast<QComboBox&>(reach(comboBox));
    const int index = combo.findText(item, Qt::MatchStartsWith);
    require(index >= 0, comboBox + " does not offer " + item);
    combo.setCurrentIndex(index);
    emit combo.activated(index);
    settle();
}

void TestWindow::trigger(const QString& action) {
    require(find<QAction>(action).isEnabled(), action + " is disabled");
    find<QAction>(action).trigger();
    settle();
}

void TestWindow::press(const QKeySequence& keys) {
    activateWindow();
    require(QTest::qWaitForWindowActive(this, 120'000), "the window did not get the focus");
    QTest::keySequence(focusWidget() ? focusWidget() : this, keys);
    settle();
}

void TestWindow::clickLink(const QString& text) {
    auto& browser = find<QTextBrowser>("inspector");
    QTextCursor cursor = browser.document()->find(text);
    require(!cursor.isNull() && cursor.charFormat().isAnchor(), "the inspector has no link " + text);
    cursor.setPosition(cursor.selectionStart() + 1);
    browser.setTextCursor(cursor);
    QTest::mouseClick(browser.viewport(), Qt::LeftButton, {}, browser.cursorRect(cursor).center());
    settle();
}

QSlider& TestWindow::grabSlider(const QString& key) {
    auto& slider = static_cast<QSlider&>(reach(key + " slider"));
    waitUntil([this] { return isSettled(Need::Figures); }); // it takes the axis of its histogram
    QTest::mousePress(&slider, Qt::LeftButton, {}, handleOf(slider));
    return slider;
}

void TestWindow::moveSlider(QSlider& slider, double fraction) {
    QTest::mouseMove(&slider, pointOn(slider, fraction));
}

void TestWindow::releaseSlider(QSlider& slider) {
    QTest::mouseRelease(&slider, Qt::LeftButton, {}, handleOf(slider));
}

void TestWindow::onDialog(std::function<void(QDialog&)> handle) {
    m_handlers.push_back(std::move(handle));
}

void TestWindow::onFileDialog(const QString& file) {
    onDialog([file](QDialog& dialog) {
        // A suggested file that exists is selected once the folder is listed, and would win over the name.
        for (QAbstractItemView* files : dialog.findChildren<QAbstractItemView*>())
            files->clearSelection();
        if (auto* name = dialog.findChild<QLineEdit*>("fileNameEdit"))
            name->setText(file);
        else
            QTest::qFail("this is no file dialog", __FILE__, __LINE__);
        dialog.accept();
    });
}

void TestWindow::onQuestion(const QString& button) {
    onDialog([button](QDialog& dialog) {
        for (QAbstractButton* each : dialog.findChildren<QAbstractButton*>()) {
            if (each->text().remove(u'&').startsWith(button)) {
                each->click();
                return;
            }
        }
        QTest::qFail(qPrintable("the dialog has no button " + button), __FILE__, __LINE__);
        dialog.reject();
    });
}

QString TestWindow::questionOnClosing() {
    QString question;
    onDialog([&](QDialog& dialog) {
        question = static_cast<QMessageBox&>(dialog).text();
        dialog.reject();
    });
    if (close()) {
        m_handlers.pop_back();
        show();
    }
    return question;
}

std::size_t TestWindow::drawn(ObjectKind kind, ViewKind in) const {
    require(!view(in).frame().image.isNull(), "nothing was drawn: " + view(in).frame().error);
    return view(in).frame().scene.countObjects(kind, in);
}

QPoint TestWindow::screenPoint(const Vector3& point, ViewKind in) const {
    const Frame& frame = view(in).frame();
    const ScreenPoint at = frame.viewport().toScreen(frame.projection.apply(point)).value();
    return QPointF(at.x, at.y).toPoint();
}

ObjectRef TestWindow::trackWhere(const std::function<bool(const Track&)>& condition) {
    const auto found = std::ranges::find_if(result().tracks, condition);
    require(found != result().tracks.end(), "there is no such track");
    return {ObjectKind::Track, static_cast<Index>(found - result().tracks.begin())};
}

QString TestWindow::inspectorText() const {
    return find<QTextBrowser>("inspector").toPlainText();
}

QString TestWindow::message() const {
    const auto& label = find<QLabel>("message");
    return label.isVisible() ? label.text() : QString();
}

} // namespace tracklens::test
