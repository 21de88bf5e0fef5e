// Each module sets up its own part of the page. The dock is first, since the table reads its languages.

import "./listen.js";
import "./browse.js";
import "./inspector.js";
import "./map.js";
import "./import.js";
import "./drop.js";
import "./problems.js";
import "./coverage.js";
import "./ship.js";
import "./keys.js";
import { followAddress } from "./frame.js";
import { followServer, set } from "./store.js";

followAddress();
set({ reading: null, job: null });
followServer();
