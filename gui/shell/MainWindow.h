#pragma once

#include "gui/shell/Shell.h"

namespace tracklens::gui {

/// A base class, so that the model is made before every widget and goes after them.
struct ModelOwner {
    Model ownModel;
};

/// Holds the model and the shell, and hands both to the features.
class MainWindow : private ModelOwner, public QMainWindow {
public:
    explicit MainWindow(const CommonOptions& options = {});
    ~MainWindow() override { hide(); } // a field that is being edited ends that while all is still there

    Model& model() { return ownModel; }
    Shell& shell() { return m_shell; }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    Shell m_shell{ownModel, *this};
};

} // namespace tracklens::gui
