// A project declares what its middleware adds to a request in the global `Express.Request`.
export interface Request<Params, Answer, Body, Query> extends Express.Request, More {
  params: Params;
  body: Body;
  query: Query;
}
export interface Response<Answer, Locals> extends More {
  locals: Locals;
  status(code): Response<Answer, Locals>;
  json(answer: Answer);
  send(answer: Answer);
}
export type RequestHandler<Params, Answer, Body, Query, Locals> = (
  request: Request<Params, Answer, Body, Query>, response: Response<Answer, Locals>,
) => unknown;

export class Router extends More {
  get(path, ...handlers: RequestHandler[]);
  post(path, ...handlers: RequestHandler[]);
  put(path, ...handlers: RequestHandler[]);
  patch(path, ...handlers: RequestHandler[]);
  delete(path, ...handlers: RequestHandler[]);
}
export default function express(): Router;
