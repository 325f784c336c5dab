"""Who may call each operation of the API. An operation that is not listed here fails the tests."""

CALLERS = {
    "nobody": (),
    "admin": ("admin",),
    "practitioner": ("practitioner",),  # a stranger to the case
    "reviewer": ("reviewer",),  # another
    "everything": ("admin", "practitioner", "reviewer"),  # a stranger with every role
    "owner": ("practitioner",),
    "colleague": ("practitioner",),  # the case is shared with them
    "checker": ("reviewer",),  # its report was sent to them
}

PUBLIC = set(CALLERS)
LOGGED_IN = PUBLIC - {"nobody"}
ADMINS, PRACTITIONERS, REVIEWERS = (
    {caller for caller, roles in CALLERS.items() if role in roles}
    for role in ("admin", "practitioner", "reviewer")
)
CASE_WORKERS = {"owner", "colleague"}
CASE_READERS = CASE_WORKERS | {"checker"}

TABLE = (
    (PUBLIC, "read_site check_health check_readiness log_in"),
    (set(), "create_first_admin"),  # the laboratory has an admin already
    (
        LOGGED_IN,
        """log_out read_own_account change_own_password list_own_credentials create_api_token
        list_people list_jobs get_laboratory get_logo list_systems list_token_rules
        list_conditions list_step_options list_sounds play_sound list_studies get_study
        get_study_report download_study_report download_study_figure download_study_file
        list_methods get_method get_method_report download_method_report download_method_figure
        download_method_trials list_templates list_template_versions change_own_qualifications""",
    ),
    ({"owner"}, "revoke_own_credential"),  # the credential is the owner's
    (
        ADMINS,
        """list_users create_user change_user reset_password list_audit_events check_audit_chain
        add_signing_key add_template edit_template
        change_laboratory upload_logo remove_logo get_model remove_model download_model upload_model
        create_population edit_population delete_population correct_population_recording
        remove_population_recording get_speaker_footprint withdraw_speaker list_withdrawals
        get_import_options list_import_folders get_import discard_import import_folder import_zip
        import_server_folder describe_import upload_import_manifest list_import_rows
        download_import_problems list_import_files_to_upload upload_import_file check_import
        admit_import""",
    ),
    (
        ADMINS | PRACTITIONERS,
        """list_populations get_population list_population_attributes get_population_coverage
        search_population play_population_recording save_condition simulate_sample upload_sound
        get_thesis_grid preview_study start_study preview_method build_method""",
    ),
    (
        ADMINS | {"owner"},
        "edit_condition delete_condition delete_sound delete_study delete_method",
    ),  # the owner's
    (PRACTITIONERS | REVIEWERS, "list_cases"),
    (PRACTITIONERS, "open_case word_propositions import_bundle"),
    (REVIEWERS, "list_reviews approve_method"),
    (REVIEWERS | ADMINS | {"owner"}, "retire_method"),  # the owner built it
    (
        CASE_READERS,
        """get_case case_history list_exhibits get_exhibit download_exhibit play_exhibit
        get_exhibit_tile propose_speech list_markings get_marking export_marking track_formants
        list_analyses get_analysis get_validation_report download_validation_report
        download_analysis_figure download_analysis_trials play_lookalike list_reports
        comment_on_report get_report_logo get_report_document download_report_pdf
        download_report_figure export_bundle list_comparisons get_comparison download_comparisons
        play_marking
        play_marked_speech list_proposals get_lanes list_notes download_report_copy get_picture""",
    ),
    (
        CASE_WORKERS,
        """change_case upload_exhibit edit_exhibit remove_exhibit confirm_exhibit save_marking
        read_marking_file propose_condition preview_analysis start_analysis accept_validation
        play_validation_sample add_speaker rename_speaker remove_speaker add_marked_speaker
        change_marked_speaker remove_marked_speaker propose_speakers correct_lanes confirm_lanes
        state_one_voice add_note add_picture
        start_report edit_report discard_report send_report withdraw_report retry_job""",
    ),
    ({"colleague"}, "check_marking"),  # the owner made the marking
    ({"owner"}, "share_case unshare_case close_case reopen_case purge_case remove_note"),
    ({"checker"}, "return_report approve_report"),
    (CASE_READERS | ADMINS, "read_job"),  # a job of the case
    (CASE_WORKERS | ADMINS, "cancel_job"),
)

TABLE_WITHIN_A_CASE = (
    (CASE_READERS, "list_conditions list_sounds play_sound"),
    (
        CASE_WORKERS,
        "save_condition edit_condition delete_condition simulate_sample upload_sound delete_sound",
    ),
)
"""The operations that take `case_id` in their query, when they are given it."""

ALLOWED, ALLOWED_WITHIN_A_CASE = (
    {operation: callers for callers, operations in table for operation in operations.split()}
    for table in (TABLE, TABLE_WITHIN_A_CASE)
)
