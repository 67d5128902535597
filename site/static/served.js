// Whether the server runs a user's program as the nodes. Such a server hands out its own version of this file.
export default false;
