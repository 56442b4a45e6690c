import { actingOf, type UserRoutes } from "../route.ts";

/** The doctor. Trying a model costs tokens, so only the POST tries anything. */
export const doctorRoutes: UserRoutes = {
  "GET /api/admin/doctor": (_call, { doctor }) => Response.json({ last: doctor.last() }),

  "POST /api/admin/doctor": async (call, services) =>
    Response.json(await services.doctor.run(actingOf(call, services))),
};
