"""The Workload page: choose a driver and a trip, give ratings, train, and see what the model makes of it."""

from functools import partial

from PySide6.QtWidgets import QStackedWidget, QTabBar

from roadjury.engine.errors import InputError
from roadjury.engine.text import counted, natural_key
from roadjury.engine.workload.model import WorkloadModel
from roadjury.gui.pages.page import Page
from roadjury.gui.pages.workload.drivers_view import DriversView
from roadjury.gui.pages.workload.model_view import ModelView
from roadjury.gui.pages.workload.rating_actions import RatingActions
from roadjury.gui.pages.workload.settings_bar import SettingsBar
from roadjury.gui.pages.workload.shown import ShownWorkload, load_shown
from roadjury.gui.pages.workload.trip_view import TripView
from roadjury.gui.plots.base import ask_to_save_picture
from roadjury.gui.state.workspace import Workspace
from roadjury.gui.widgets import dialogs
from roadjury.gui.widgets.basics import STRETCH, Choice, boxed, button, column, menu_button, row
from roadjury.gui.widgets.deferred import Deferred
from roadjury.gui.widgets.notice import Notice
from roadjury.sessions.workload.store import Trained
from roadjury.sessions.workload.training import train_study

TRIP_TAB, MODEL_TAB, DRIVERS_TAB = range(3)
_TRAINING = "workload training"
_MOST_LISTED_DRIVERS = 500
"""Where no drivers are named, each of a fleet's trips is its own. Any other is opened from its trip."""


class WorkloadPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "Workload", "Learnt from each driver's own ratings.")
        self.store = workspace.study.workload
        self.shown: ShownWorkload | None = None
        self.ratings = RatingActions(self, lambda: self.shown)
        self.driver_choice = Choice("Driver", on_choose=self.show_driver)
        self.trip_choice = Choice("Trip", on_choose=self._choose_trip)
        for choice in (self.driver_choice, self.trip_choice):
            choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
            choice.setFixedWidth(200)
        self.ratings_menu = menu_button("Ratings", self.ratings.menu())
        self.train_all = button("Train all", lambda: self.train(None))
        self.train_one = button("Train", self._train_driver, "primary")
        assign = self.assign = button("Assign…", self.assign_driver)
        assign.setToolTip("Say who drove this trip")
        self._tools = boxed(
            row(
                self.driver_choice,
                self.trip_choice,
                assign,
                self.ratings_menu,
                self.train_all,
                self.train_one,
            )
        )
        self.tools.addWidget(self._tools)

        self.tabs, self.settings_bar = QTabBar(), SettingsBar(workspace.study)
        self.tabs.setAccessibleName("Views")
        self.standing = Notice()
        self.standing.dismiss.hide()
        self._standing_box = boxed(column(self.standing))
        self.trip_view, self.model_view = TripView(), Deferred(ModelView)
        self.drivers_view = Deferred(partial(DriversView, self._open_driver))
        self._views = QStackedWidget()
        for title, view in (
            ("Over time", self.trip_view),
            ("Levels and scores", self.model_view),
            ("All drivers", self.drivers_view),
        ):
            self.tabs.addTab(title)
            self._views.addWidget(view)
        self.delete_button = button("Delete model…", self._delete_model, "quiet")
        self.body.addLayout(row(self.tabs, STRETCH, self.delete_button, self.settings_bar))
        self._content = boxed(column(self._standing_box, (self._views, 1), spacing=10))
        self.body.addWidget(self._content, 1)

        self.tabs.currentChanged.connect(self._show_tab)
        workspace.jobs.ended.connect(self._enable_training)
        self.watch(
            workspace.trips_changed,
            workspace.current_trip_changed,
            workspace.workload_changed,
            workspace.jury_changed,
        )

    def refresh(self) -> None:
        if (
            self.ratings.recorder
        ):  # It saves every second, and reading the trip as often would stall its video.
            return
        workspace, jobs = self.workspace, self.workspace.jobs
        drivers, self.shown = self.store.drivers(_MOST_LISTED_DRIVERS), None
        record = workspace.trips.record(workspace.current_trip_id)
        if drivers and not record:
            record = workspace.trips.record(self.store.likeliest_rated(drivers[0]))
        self._tools.setVisible(record is not None)
        self.ratings_menu.setEnabled(False)
        if not record:
            jobs.cancel("workload trip")
            self.show_empty(
                "No trips yet",
                "Workload is learnt from a driver's own ratings of a trip: a column in the log, a separate "
                "file, or a recording made here. Add a trip to begin.",
                {"Add trips…": workspace.command("add_trips"), "Try the demo": workspace.command("demo")},
            )
            return
        trained = self.store.model_keys()
        drivers = sorted({*drivers, record.driver}, key=lambda name: (name not in trained, natural_key(name)))
        self.driver_choice.set_options([(f"Driver: {name}", name) for name in drivers], record.driver)
        own = [(f"Trip: {name}", trip_id) for trip_id, name in self.store.trips_of(record.driver).items()]
        self.trip_choice.set_options(own, record.id)
        self.show_content()
        self.trip_view.setEnabled(False)
        store, jury = self.store, workspace.jury
        self._show_model(store.model_for(record.driver))
        jobs.run(
            "workload trip",
            "Reading the trip",
            lambda _: load_shown(store, record, jury),
            self._show_trip,
            self._show_failure,
        )
        jobs.run("workload models", "", lambda _: store.personal_models(), self._show_drivers)

    def show_driver(self, driver: str) -> None:
        self._choose_trip(self.store.likeliest_rated(driver))

    def assign_driver(self) -> None:
        if name := dialogs.ask_text(
            self, "Assign to a driver", "Who drove this trip?", self.driver_choice.value
        ):
            self.workspace.trips.assign_driver([self.trip_choice.value], name)

    def train(self, drivers: list[str] | None) -> None:
        """None trains everyone who has ratings."""
        if _TRAINING in self.workspace.jobs.running:
            return
        self.notice.clear()
        work = partial(train_study, self.workspace.study, drivers, self.settings_bar.settings)
        self.workspace.jobs.run(_TRAINING, "Training workload models", work, self._keep, self.notice.error)
        self._enable_training()

    def save_picture(self) -> None:
        if self._tools.isVisible():
            ask_to_save_picture(self._content, f"Workload {self.driver_choice.value}")

    def _enable_training(self) -> None:
        for each in (self.train_one, self.train_all):
            each.setEnabled(_TRAINING not in self.workspace.jobs.running)

    def _show_tab(self) -> None:
        self._views.setCurrentIndex(self.tabs.currentIndex())
        self._standing_box.setVisible(bool(self.standing.text) and self.tabs.currentIndex() != DRIVERS_TAB)

    def _choose_trip(self, trip_id: int | None) -> None:
        self.notice.clear()
        self.workspace.current_trip_id = trip_id
        self.workspace.current_trip_changed.emit()

    def _open_driver(self, driver: str) -> None:
        self.show_driver(driver)
        self.tabs.setCurrentIndex(MODEL_TAB)

    def _train_driver(self) -> None:
        self.train([self.driver_choice.value])

    def _keep(self, trained: Trained) -> None:
        self.store.put(trained)
        if trained.problems:
            self.notice.say("\n".join(trained.problems), "warning")
        if trained.personal:
            self.workspace.message.emit(f"Trained {counted(len(trained.personal), 'driver')}.")
            if self.driver_choice.value not in trained.personal and self.tabs.currentIndex() == TRIP_TAB:
                self.tabs.setTabEnabled(DRIVERS_TAB, True)
                self.tabs.setCurrentIndex(DRIVERS_TAB)

    def _delete_model(self) -> None:
        driver = self.driver_choice.value
        own = f"the model of {driver}, and " if driver in self.store.model_keys() else ""
        text = (
            f"Delete {own}the pooled model that stands in for drivers without their own? "
            "The ratings stay, so you can train again."
        )
        if dialogs.confirm(self, "Delete model", text, "Delete"):
            self.workspace.jobs.cancel(_TRAINING)
            self.store.remove_model(driver)

    def _show_model(self, model: WorkloadModel | None) -> None:
        self.delete_button.setVisible(model is not None)
        self.tabs.setTabEnabled(MODEL_TAB, model is not None)
        if model:
            self.model_view.fill(lambda view: view.show_model(model))
        self._advise(model)
        self._show_tab()

    def _advise(self, model: WorkloadModel | None) -> None:
        """What the user must know about the model, and what to do next."""
        record, train = ("Record ratings…", self.ratings.record), ("Train", self._train_driver)
        rated = bool(self.shown and self.shown.rated_s)
        if model is None:
            text = (
                "This trip has ratings. Train a model on them to see the driver's workload."
                if rated
                else "There is no model yet. Have the driver rate ten minutes or more of a trip, or take "
                "ratings from a file (under Ratings), then press Train."
            )
            self.standing.say(text, "info", train if rated else record)
        elif not model.is_personal:
            self.standing.say(model.caveat, "warning", ("Train their own", train[1]) if rated else record)
        elif self.store.is_outdated(self.driver_choice.value) or (self.shown and self.shown.is_unlearnt):
            text = f"This driver's trips or ratings have changed since training. {model.caveat}"
            self.standing.say(text, "warning", ("Train again", train[1]))
        elif model.caveat:
            self.standing.say(model.caveat, "warning")
        elif self.shown and self.shown.inferred and (caveat := self.shown.inferred.trace.caveat):
            self.standing.say(f"{caveat} Rate some of it, and train again.", "info", record)
        else:
            self.standing.clear()

    def _show_trip(self, shown: ShownWorkload) -> None:
        self.shown = shown
        self.ratings_menu.setEnabled(True)
        self.trip_view.show_trip(shown)
        self.trip_view.setEnabled(True)
        self._show_model(shown.inferred.model if shown.inferred else None)

    def _show_failure(self, error: InputError) -> None:
        self.trip_view.clear()
        self.notice.say(str(error), "warning", ("Go to Fleet", lambda: self.workspace.go_to("fleet")))

    def _show_drivers(self, models: dict[str, WorkloadModel]) -> None:
        self.tabs.setTabEnabled(DRIVERS_TAB, bool(models))
        self.drivers_view.fill(lambda view: view.show_models(models))
