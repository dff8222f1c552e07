#pragma once

#include "engine/config/ParameterAccess.h"
#include "gui/features/files/FileActions.h"
#include "gui/model/Text.h"
#include "tests/gui/Features.h"
#include "tests/support/TestData.h"

#include <QSlider>
#include <QTemporaryDir>

#include <deque>

class QDialog;

namespace tracklens::test {

using namespace gui;

/// Throws an Error with this text unless the condition holds.
void require(bool holds, const QString& otherwise);

/// Processes events until the condition holds; false after two minutes.
bool waitUntil(const std::function<bool()>& condition);

QByteArray contentOf(const QString& file);
void writeFile(const QString& file, const QByteArray& content);

/// The real window, on the screen, with a user's hands. A helper that cannot do its job throws, which fails the test.
class TestWindow : public MainWindow {
public:
    explicit TestWindow(const std::filesystem::path& input = quietEvent(), const CommonOptions& options = {});

    AppState& state() { return model().state; }
    SceneState& scene() { return model().scene; }
    ViewArea& views() const { return m_views; }
    QTabWidget& tabs() { return shell().panels().tabs(); }
    void showTab(const QString& id) { shell().panels().showTab(id); }
    FileActions& files() { return feature<FileActions>(); }
    bool isSettled(Need need = Need::Picture) { return state().tasks().isIdle(need); }
    template <class Type>
    Type& feature() {
        return featureOf<Type>(*this);
    }

    /// A path in a folder that goes with the window.
    QString path(const QString& name) const { return m_folder.filePath(name); }

    template <class Type = QWidget>
    Type& find(const QString& name) const {
        auto* found = findChild<Type*>(name);
        if (!found)
            throw Error("there is no " + name.toStdString());
        return *found;
    }

    /// Waits until the views show the latest result.
    void settle();
    /// Waits for the histograms and figures too.
    void settleFigures();
    /// Each of these settles afterwards. Those that name a widget first unfold the section that it is in.
    void open(const std::vector<std::filesystem::path>& paths);
    void openFile(const QString& file) { open({toPath(file)}); }
    void saveSessionAs(const QString& file);
    void click(const QString& button);
    void type(const QString& field, const QString& text);
    void choose(const QString& comboBox, const QString& item);
    void trigger(const QString& action);
    void press(const QKeySequence& keys);
    void clickLink(const QString& text);

    /// Presses a cut's slider on its handle, moves to a fraction of its length, and lets go. None of them waits.
    QSlider& grabSlider(const QString& key);
    static void moveSlider(QSlider& slider, double fraction);
    static void releaseSlider(QSlider& slider);

    /// Deals with the next dialog that opens. Both may be called several times in a row.
    void onDialog(std::function<void(QDialog&)> handle);
    void onFileDialog(const QString& file);
    void onQuestion(const QString& button);
    /// Closes the window, and cancels its question. Returns that question; empty if it closed without one.
    QString questionOnClosing();
    bool allDialogsCame() const { return m_handlers.empty(); }

    EventView& view(ViewKind kind = ViewKind::Space) const { return views().view(kind); }
    std::size_t drawn(ObjectKind kind, ViewKind in = ViewKind::Space) const;
    /// Where a point of the detector's frame is in a view.
    QPoint screenPoint(const Vector3& point, ViewKind in = ViewKind::Space) const;
    const Result& result() { return *state().snapshot().result; }
    /// The first track for which the condition holds.
    ObjectRef trackWhere(const std::function<bool(const Track&)>& condition);
    double parameter(std::string_view key) { return findParameter(key).get(state().settings().parameters).front(); }
    QString inspectorText() const;
    /// Empty if the message bar is hidden.
    QString message() const;

private:
    QWidget& reach(const QString& name);

    ViewArea& m_views = shell().panels().views();
    QTemporaryDir m_folder;
    std::deque<std::function<void(QDialog&)>> m_handlers;
    QTimer m_dialogWatch;
};

} // namespace tracklens::test
