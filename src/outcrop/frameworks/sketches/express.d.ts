export interface Request<Params, Answer, Body, Query> extends More {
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
