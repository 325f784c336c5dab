import { Navigate, useLocation } from "react-router";

import { FirstAdminPage } from "./accounts/FirstAdminPage";
import { LoginPage, TemporaryPasswordPage } from "./accounts/LoginPage";
import { SessionContext, useSessionQueries } from "./api/session";
import { Doorway } from "./components/Doorway";
import { ErrorAlert } from "./components/ErrorAlert";
import { Loading } from "./components/Loading";
import { Shell } from "./Shell";

/** Shows the application to those logged in. The address stays, so a link works after a login. */
export function Gate() {
  const { site, user } = useSessionQueries();
  const { pathname } = useLocation();
  if (site.data === undefined || user.data === undefined) {
    const error = site.error ?? user.error;
    if (!error) return <Loading />;
    return (
      <Doorway title="The server is not answering">
        <ErrorAlert error={error} />
      </Doorway>
    );
  }
  let page = <Shell />;
  if (!user.data) page = site.data.needs_first_admin ? <FirstAdminPage /> : <LoginPage />;
  else if (user.data.must_change_password) page = <TemporaryPasswordPage />;
  else if (pathname === "/setup") page = <Navigate to="/" replace />;
  return <SessionContext value={{ site: site.data, user: user.data }}>{page}</SessionContext>;
}
